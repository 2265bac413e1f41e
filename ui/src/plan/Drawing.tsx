import L from "leaflet";
import { Check, Undo2, X } from "lucide-react";
import { useEffect, useState } from "react";
import type { LatLon } from "../api/generated";
import { Button } from "../components/Button";
import { area, distance } from "../lib/format";
import { samePlace } from "../lib/geometry";
import { bearing, lengthOf, metresBetween, ringArea } from "../lib/measure";
import type { Chart } from "../map/chart";
import { label } from "../map/labels";
import { snapper, type Snapped } from "../map/snap";
import { t } from "../messages";
import { currentMission } from "../state/editor";
import { addPlace, cancelSketch, DRAWS, finishSketch, isEnough, takeBack, useSketch, type Tool } from "../state/sketch";

const OWN_REACH_PX = 8;

function followPointer(chart: Chart, onMove: (pointer: Snapped | null) => void) {
  const { map } = chart;
  let snap = snapper(chart, currentMission().features);

  /** The sketch's own ends come first, since clicking them finishes it. */
  function aim({ latlng, containerPoint, originalEvent }: L.LeafletMouseEvent): Snapped {
    const { places } = useSketch.getState();
    const own = [places.at(-1), places[0]].find(
      (place) => place && map.latLngToContainerPoint(chart.place(place)).distanceTo(containerPoint) < OWN_REACH_PX,
    );
    return own ? { at: own, snapped: true } : snap(latlng, originalEvent);
  }

  const unlisten = chart.listen({
    click: (event) => addPlace(aim(event).at),
    mousemove: (event) => onMove(aim(event)),
    mouseout: () => onMove(null),
    zoomend: () => (snap = snapper(chart, currentMission().features)),
  });
  map.getContainer().classList.add("drawing");
  return () => {
    unlisten();
    map.getContainer().classList.remove("drawing");
  };
}

function sketchLayers(chart: Chart, tool: Tool, places: LatLon[], pointer: Snapped | null): L.Layer[] {
  const style = (className: string) => ({ className, pane: "sketch", interactive: false });
  const [first, last] = [places[0], places.at(-1)];
  const layers: L.Layer[] = [L.polyline(places.map(chart.place), style("sketch"))];
  if (pointer && first && last) {
    const ahead = DRAWS[tool] === "polygon" ? [last, pointer.at, first] : [last, pointer.at];
    layers.push(L.polyline(ahead.map(chart.place), style("sketch hint")));
    const radius = metresBetween(first, pointer.at);
    if (DRAWS[tool] === "circle") layers.push(L.circle(chart.place(first), { ...style("sketch box"), radius }));
  }
  if (pointer?.snapped) layers.push(label(chart.place(pointer.at), "snapped", ""));
  return layers.concat(
    places.map((place) => L.circleMarker(chart.place(place), { ...style("sketch dot"), radius: 4 })),
  );
}

function reading(tool: Tool, places: LatLon[]): string {
  const [from, to] = places.slice(-2);
  if (!from || !to) return "";
  const parts = [distance(lengthOf(places))];
  if (tool === "measure") parts.push(`${bearing(from, to).toFixed(0)}${t.units.degrees}`);
  if (places.length > 2 && (tool === "measure" || DRAWS[tool] === "polygon")) parts.push(area(ringArea(places)));
  return parts.join(" · ");
}

/** The shape being drawn, its size, and the ways to end it. */
export function Drawing({ chart, tool }: { chart: Chart; tool: Tool }) {
  const places = useSketch((sketch) => sketch.places);
  const [pointer, setPointer] = useState<Snapped | null>(null);
  useEffect(() => followPointer(chart, setPointer), [chart]);
  useEffect(() => chart.show(sketchLayers(chart, tool, places, pointer)), [chart, tool, places, pointer]);
  const kind = DRAWS[tool];
  const ahead = pointer && !samePlace(pointer.at, places.at(-1)) ? [...places, pointer.at] : places;

  return (
    <div className="floating drawing-bar">
      {kind !== "point" && tool !== "measure" && (
        <Button icon={Check} look="primary" disabled={!isEnough({ tool, places })} onClick={() => finishSketch()}>
          {t.tools.finish}
        </Button>
      )}
      {kind !== "point" && (
        <Button icon={Undo2} disabled={places.length === 0} onClick={takeBack}>
          {t.tools.takeBack}
        </Button>
      )}
      <Button icon={X} onClick={cancelSketch}>
        {tool === "measure" ? t.app.close : t.tools.cancel}
      </Button>
      <p>{t.tools.hints[tool === "measure" || tool === "hole" ? tool : kind]}</p>
      <output>{reading(tool, ahead)}</output>
    </div>
  );
}
