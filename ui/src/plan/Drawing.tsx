import L from "leaflet";
// After Leaflet, whose global it extends.
import "@geoman-io/leaflet-geoman-free";
import { Check, Undo2, X } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { Button } from "../components/Button";
import { LEAST_VERTICES, onGlobe, shape } from "../lib/geometry";
import type { Chart } from "../map/chart";
import { t } from "../messages";
import { addDrawn, pickTool, type DrawTool } from "../state/editor";
import { isForPage } from "./keys";

// Geoman only draws. Without this it would attach an editor to every layer on every map.
L.PM.setOptIn(true);

const KINDS = { waypoint: "line", scan: "polygon", no_fly: "polygon", launch_site: "point" } as const;

interface Sketch {
  cancel: () => void;
  takeBack: () => void;
  /** Keeps what was drawn, if it is enough for a shape, so that changing tools loses nothing. */
  end: () => void;
}

function startSketch({ map }: Chart, tool: DrawTool, onCount: (count: number) => void): Sketch {
  const kind = KINDS[tool];
  const mode = kind === "line" ? "Line" : "Polygon";
  let places: L.LatLng[] = [];

  const events: L.LeafletEventHandlerFnMap = {
    click: ({ latlng }) => {
      if (kind !== "point") return;
      places = [latlng];
      pickTool(null);
    },
    "pm:drawstart": ({ workingLayer }) => {
      workingLayer.on("pm:vertexadded pm:vertexremoved", () => {
        places = [...((workingLayer as L.Polyline).getLatLngs() as L.LatLng[])];
        onCount(places.length);
      });
    },
    "pm:create": ({ layer }) => {
      layer.remove();
      pickTool(null);
    },
  };

  map.on(events).getContainer().classList.add("drawing");
  if (kind !== "point") {
    map.pm.enableDraw(mode, {
      snappable: false,
      tooltips: false,
      cursorMarker: false,
      finishOn: "dblclick",
      templineStyle: { className: "sketch" },
      hintlineStyle: { className: "sketch hint" },
    });
  }

  return {
    cancel() {
      places = [];
      pickTool(null);
    },
    takeBack() {
      // Geoman ends the drawing when its only vertex is taken back.
      const draw = map.pm.Draw as unknown as Record<typeof mode, { _removeLastVertex: () => void }>;
      if (places.length > 1) draw[mode]._removeLastVertex();
    },
    end() {
      map.off(events).getContainer().classList.remove("drawing");
      map.pm.disableDraw();
      // A double click puts two vertices in one place.
      const distinct = places.filter((place, index) => !places[index - 1]?.equals(place));
      const geometry = shape(kind, [distinct.map(({ lat, lng }) => onGlobe(lat, lng))]);
      if (geometry) addDrawn(tool, geometry);
    },
  };
}

/** Draws one shape for as long as it is mounted. */
export function Drawing({ chart, tool }: { chart: Chart; tool: DrawTool }) {
  const sketch = useRef<Sketch>(null);
  const [count, setCount] = useState(0);
  const kind = KINDS[tool];
  const enough = count >= LEAST_VERTICES[kind];

  useEffect(() => {
    const started = startSketch(chart, tool, setCount);
    sketch.current = started;
    return started.end;
  }, [chart, tool]);

  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent) => {
      if (!isForPage(event)) return;
      if (event.key === "Escape") sketch.current?.cancel();
      else if (event.key === "Backspace" || (event.ctrlKey && event.key === "z")) sketch.current?.takeBack();
      else if (event.key === "Enter" && enough && !(event.target instanceof HTMLButtonElement)) pickTool(null);
    };
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, [enough]);

  return (
    <div className="floating drawing-bar">
      <p>{t.tools.hints[kind]}</p>
      {kind !== "point" && (
        <>
          <Button icon={Check} look="primary" disabled={!enough} onClick={() => pickTool(null)}>
            {t.tools.finish}
          </Button>
          <Button icon={Undo2} disabled={count < 2} onClick={() => sketch.current?.takeBack()}>
            {t.tools.takeBack}
          </Button>
        </>
      )}
      <Button icon={X} onClick={() => sketch.current?.cancel()}>
        {t.tools.cancel}
      </Button>
    </div>
  );
}
