import L from "leaflet";
import { MousePointer2, Search } from "lucide-react";
import { Fragment, useEffect, useMemo, useState, type SyntheticEvent } from "react";
import type { Feature } from "../api/generated";
import { Button } from "../components/Button";
import { insertVertex, missionVertices, moveVertex } from "../lib/geometry";
import { parsePosition } from "../lib/parse";
import type { Chart } from "../map/chart";
import { handles } from "../map/handles";
import { label } from "../map/labels";
import { MapView } from "../map/MapView";
import { pathLayer, plannedLayer, shapeLayer, sortieLabel } from "../map/shapes";
import { useLayers } from "../map/useLayers";
import { t } from "../messages";
import {
  currentMission,
  editGeometry,
  markPlace,
  pickTool,
  remove,
  select,
  useEditor,
  useMission,
} from "../state/editor";
import { usePreview } from "../state/preview";
import { Drawing } from "./Drawing";
import { USE_ICONS } from "./icons";

const MOST_LABELS = 40;

function selectableLayer(chart: Chart, feature: Feature): L.Layer {
  return shapeLayer(chart, feature).on("click", () => select({ feature: currentMission().features.indexOf(feature) }));
}

function Shapes({ chart }: { chart: Chart }) {
  useLayers(chart, useMission().features, selectableLayer);
  return null;
}

function Sorties({ chart }: { chart: Chart }) {
  const { preview, pending } = usePreview();
  const tracks = useMemo(() => preview?.sorties.map(({ track }) => track) ?? [], [preview]);
  const picked = useEditor(({ highlight }) => (highlight === null ? undefined : tracks[highlight]));
  useLayers(chart, tracks, plannedLayer);
  useLayers(chart, tracks.length > MOST_LABELS ? [] : tracks, sortieLabel);
  useEffect(() => picked && chart.show([pathLayer(chart, picked.points, picked.aircraft, "picked")]), [chart, picked]);
  useEffect(() => void chart.map.getContainer().classList.toggle("replanning", pending), [chart, pending]);
  return null;
}

/** Follows the store itself, because the handle in the user's hand must outlive the edits that it makes. */
function followSelection(chart: Chart) {
  const group = L.layerGroup().addTo(chart.map);
  let held = false;

  function draw() {
    if (held) return;
    group.clearLayers();
    const { selection, history } = useEditor.getState();
    const geometry = selection && history.present.features[selection.feature]?.geometry;
    if (!geometry) return;
    const { feature } = selection;
    const markers = handles(chart, geometry, selection.vertex, {
      pick: (vertex) => select({ feature, vertex }),
      insert: (path, gesture) => editGeometry(feature, (shape) => insertVertex(shape, path), gesture),
      move: (path, to, gesture) => editGeometry(feature, (shape) => moveVertex(shape, path, to), gesture),
      remove: (vertex) => remove({ feature, vertex }),
      dragging: (now) => {
        chart.map.getContainer().classList.toggle("reshaping", now);
        if (now) held = true;
        // After the click that ends a drag, which may land on the map.
        else setTimeout(release);
      },
    });
    for (const marker of markers) group.addLayer(marker);
  }

  function release() {
    held = false;
    draw();
  }

  function deselect() {
    if (!held) select(null);
  }

  const events = { moveend: draw, click: deselect };
  const unsubscribe = useEditor.subscribe(({ selection, history }, before) => {
    if (selection !== before.selection || history !== before.history) draw();
  });
  chart.map.on(events);
  draw();
  return () => {
    unsubscribe();
    chart.map.off(events).removeLayer(group);
  };
}

function Camera({ chart }: { chart: Chart }) {
  const focus = useEditor((state) => state.focus);
  useEffect(() => followSelection(chart), [chart]);
  useEffect(() => {
    chart.fit(focus.places);
    return chart.show(focus.marked ? focus.places.map((place) => label(chart.place(place), "pin", "")) : []);
  }, [chart, focus]);
  return null;
}

function Tools() {
  const tool = useEditor((state) => state.tool);
  return (
    <div className="floating tools" role="toolbar" aria-label={t.tools.title}>
      <Button icon={MousePointer2} look="quiet" aria-pressed={tool === null} onClick={() => pickTool(null)}>
        {t.tools.select}
      </Button>
      {(["waypoint", "scan", "no_fly", "launch_site"] as const).map((name) => (
        <Button
          key={name}
          icon={USE_ICONS[name]}
          look="quiet"
          aria-pressed={tool === name}
          onClick={() => pickTool(name)}
        >
          {t.tools[name]}
        </Button>
      ))}
    </div>
  );
}

function GoTo() {
  const [text, setText] = useState("");
  const [refused, setRefused] = useState(false);
  const go = (event: SyntheticEvent) => {
    event.preventDefault();
    const place = parsePosition(text);
    setRefused(!place);
    if (place) markPlace(place);
  };
  return (
    <form className="floating go-to" onSubmit={go}>
      <Search />
      <input
        name="go-to"
        value={text}
        autoComplete="off"
        aria-label={t.map.goTo}
        placeholder={t.map.goTo}
        onChange={({ target }) => setText(target.value)}
        onBlur={() => setRefused(false)}
      />
      {refused && (
        <p className="refusal" role="alert">
          {t.fields.notPosition}
        </p>
      )}
    </form>
  );
}

export function PlanMap() {
  const tool = useEditor((state) => state.tool);
  return (
    <MapView extent={() => missionVertices(currentMission())}>
      {(chart, turn) => (
        <>
          <Camera chart={chart} />
          <Fragment key={turn}>
            <Shapes chart={chart} />
            <Sorties chart={chart} />
          </Fragment>
          <div className="map-top">
            <Tools />
            <GoTo />
          </div>
          {tool && <Drawing key={tool} chart={chart} tool={tool} />}
        </>
      )}
    </MapView>
  );
}
