import L from "leaflet";
import type { Feature, Track, TrackPoint } from "../api/generated";
import { colourClass } from "../lib/colours";
import { length } from "../lib/format";
import { rings, vertices } from "../lib/geometry";
import { purpose } from "../lib/roles";
import { t } from "../messages";
import type { Chart } from "./chart";
import { element, icon, label, nameOnHover } from "./labels";

/** The circles that a role puts around its shape's points: an orbit, or the reach of a round zone. */
function circles(chart: Chart, { geometry, role }: Feature, options: L.PathOptions): L.Layer[] {
  const sized = role.kind === "work" ? role.pattern : role;
  const isRound = role.kind === "work" || geometry.kind === "point";
  if (!isRound || !("radius_m" in sized) || sized.radius_m <= 0) return [];
  const circle = { ...options, className: `${options.className ?? ""} circle`, pane: "zones", radius: sized.radius_m };
  return vertices(geometry).map((vertex) => L.circle(chart.place(vertex), circle));
}

function outline(chart: Chart, { geometry, role }: Feature, options: L.PathOptions): L.Layer {
  if (geometry.kind === "point") {
    if (role.kind !== "launch_site") return L.circleMarker(chart.place(geometry.at), { ...options, radius: 5 });
    return L.marker(chart.place(geometry.at), { icon: icon(element("pad", t.map.pad)), keyboard: false });
  }
  const places = rings(geometry).map((ring) => ring.map(chart.place));
  if (geometry.kind === "line") return L.polyline(places, options);
  return L.polygon(places, { ...options, pane: role.kind === "work" || role.kind === "unused" ? "fields" : "zones" });
}

export function shapeLayer(chart: Chart, feature: Feature): L.Layer {
  const className = `shape ${feature.geometry.kind} use-${purpose(feature)}`;
  const options = { className, pane: "lines", bubblingMouseEvents: false };
  const layer = L.featureGroup([...circles(chart, feature, options), outline(chart, feature, options)]);
  const { name, role } = feature;
  nameOnHover(layer, role.kind === "obstacle" ? `${name} · ${length(role.height_m)}` : name);
  return layer;
}

/** A glow under a shape that is one of several selected. */
export function glowLayer(chart: Chart, feature: Feature): L.Layer {
  const options = { className: "glow", pane: "lines", interactive: false, radius: 13 };
  const { geometry } = feature;
  return geometry.kind === "point"
    ? L.circleMarker(chart.place(geometry.at), options)
    : outline(chart, feature, options);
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
