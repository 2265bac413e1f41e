import L from "leaflet";
import type { Feature, Track, TrackPoint } from "../api/generated";
import { colourClass } from "../lib/colours";
import { rings } from "../lib/geometry";
import { purpose } from "../lib/roles";
import { t } from "../messages";
import type { Chart } from "./chart";
import { element, icon, label, nameOnHover } from "./labels";

function outline(chart: Chart, feature: Feature, options: L.PathOptions): L.Layer {
  const { geometry, role } = feature;
  if (geometry.kind === "point") {
    if (role.kind !== "launch_site") return L.circleMarker(chart.place(geometry.at), { ...options, radius: 6 });
    return L.marker(chart.place(geometry.at), { icon: icon(element("pad", t.map.pad)), keyboard: false });
  }
  const places = rings(geometry).map((ring) => ring.map(chart.place));
  if (geometry.kind === "line") return L.polyline(places, options);
  return L.polygon(places, { ...options, pane: role.kind === "no_fly" ? "zones" : "fields" });
}

export function shapeLayer(chart: Chart, feature: Feature): L.Layer {
  const className = `shape ${feature.geometry.kind} use-${purpose(feature)}`;
  const layer = outline(chart, feature, { className, pane: "lines", bubblingMouseEvents: false });
  nameOnHover(layer, feature.name);
  return layer;
}

/** Runs of legs with the payload on, or with it off. */
function runs(points: TrackPoint[], work: boolean): TrackPoint[][] {
  const found: TrackPoint[][] = [];
  points.forEach((point, index) => {
    const previous = points[index - 1];
    if (!previous || point.work !== work) return;
    const run = found.at(-1);
    if (run?.at(-1) === previous) run.push(point);
    else found.push([previous, point]);
  });
  return found;
}

/** A path in an aircraft's colour: solid at work and dashed in transit. */
export function pathLayer(chart: Chart, points: TrackPoint[], aircraft: string, look: "planned" | "flown" | "picked") {
  const line = (work: boolean) =>
    L.polyline(
      runs(points, work).map((run) => run.map(chart.place)),
      {
        className: `path ${look} ${work ? "work" : "transit"} ${colourClass(aircraft)}`,
        pane: look === "planned" ? "planned" : "flown",
        interactive: false,
      },
    );
  return L.layerGroup([line(false), line(true)]);
}

export const plannedLayer = (chart: Chart, track: Track) => pathLayer(chart, track.points, track.aircraft, "planned");

/** Names a sortie in the middle of its work, so that colour is not all that tells them apart. */
export function sortieLabel(chart: Chart, { points, aircraft, sortie }: Track): L.Layer {
  const work = runs(points, true);
  const run = work[Math.floor(work.length / 2)] ?? points;
  const middle = Math.floor(run.length / 2);
  const centre = L.latLngBounds(run.slice(Math.max(0, middle - 1), middle + 1).map(chart.place)).getCenter();
  return label(centre, `sortie-label ${colourClass(aircraft)}`, t.plan.sortieShort(aircraft, sortie));
}
