import L from "leaflet";
import type { Geometry } from "../api/generated";
import { keyOf, rings, type VertexPath } from "../lib/geometry";
import type { Chart } from "./chart";
import { element } from "./labels";

// Handles exist only where they can be told apart, so a route of any length has a few hundred at most.

const MOST = 200;
const VERTEX_GAP_PX = 12;
const MIDDLE_GAP_PX = 52;
/** Beyond this a number does not fit in its handle. */
const MOST_NUMBERED = 99;

export interface Spot {
  path: VertexPath;
  at: L.LatLng;
  look: "vertex" | "vertex picked" | "middle";
}

/** Where the handles go, on the part of a shape that is in view. A middle is where a vertex would be inserted. */
export function spots({ map, place }: Chart, geometry: Geometry, picked: VertexPath[]): Spot[] {
  const view = map.getPixelBounds();
  const keys = new Set(picked.map(keyOf));
  const chosen: Spot[] = [];
  const others: Spot[] = [];
  rings(geometry).forEach((vertices, ring) => {
    const pixels = vertices.map((vertex) => map.project(place(vertex)));
    let last: L.Point | undefined;
    pixels.forEach((pixel, index) => {
      const isPicked = keys.has(keyOf({ ring, index }));
      if (view.contains(pixel) && (isPicked || !last || last.distanceTo(pixel) >= VERTEX_GAP_PX)) {
        const look = isPicked ? "vertex picked" : "vertex";
        (isPicked ? chosen : others).push({ path: { ring, index }, at: map.unproject(pixel), look });
        last = pixel;
      }
      const next = pixels[geometry.kind === "polygon" ? (index + 1) % pixels.length : index + 1];
      if (!next || next.distanceTo(pixel) < MIDDLE_GAP_PX) return;
      const halfway = pixel.add(next).divideBy(2);
      if (!view.contains(halfway)) return;
      others.push({ path: { ring, index: index + 1 }, at: map.unproject(halfway), look: "middle" });
    });
  });
  const thin = (all: Spot[]) => all.filter((_, index) => index % Math.ceil(all.length / MOST) === 0);
  return [...thin(others), ...thin(chosen)];
}

export function handle({ path, at, look }: Spot, geometry: Geometry): L.Marker {
  const numbered = look !== "middle" && geometry.kind === "line" && geometry.vertices.length <= MOST_NUMBERED;
  return L.marker(at, {
    icon: L.divIcon({
      className: `handle ${look}`,
      iconSize: [22, 22],
      html: numbered ? element("numbered", String(path.index + 1)) : element(""),
    }),
    draggable: true,
    keyboard: false,
    zIndexOffset: { middle: 1000, vertex: 2000, "vertex picked": 3000 }[look],
  });
}
