import L from "leaflet";
import type { Feature, LatLon } from "../api/generated";
import { rings } from "../lib/geometry";
import { usePreferences } from "../state/preferences";
import { locate, type Chart } from "./chart";

const REACH_PX = 10;

export interface Snapped {
  at: LatLon;
  snapped: boolean;
}

/**
 * Pulls a place onto a nearby corner of the features, or failing that onto an edge. Alt, or the preference, turns
 * it off. It holds for one zoom.
 */
export function snapper({ map, place }: Chart, features: Feature[]) {
  const outlines = features.flatMap(({ geometry }) =>
    rings(geometry).map((ring) => {
      const corners = geometry.kind === "polygon" ? [...ring, ...ring.slice(0, 1)] : ring;
      return corners.map((vertex) => ({ vertex, pixel: map.project(place(vertex)) }));
    }),
  );

  return (latlng: L.LatLng, { altKey }: { altKey: boolean }): Snapped => {
    const free = { at: locate(latlng), snapped: false };
    if (altKey || !usePreferences.getState().snap) return free;
    const pointer = map.project(latlng);
    const found: { corner?: LatLon; edge?: L.Point } = {};
    let [toCorner, toEdge] = [REACH_PX, REACH_PX];
    for (const outline of outlines) {
      outline.forEach(({ vertex, pixel }, index) => {
        if (pixel.distanceTo(pointer) < toCorner) [found.corner, toCorner] = [vertex, pixel.distanceTo(pointer)];
        const foot = L.LineUtil.closestPointOnSegment(pointer, outline[index - 1]?.pixel ?? pixel, pixel);
        if (foot.distanceTo(pointer) < toEdge) [found.edge, toEdge] = [foot, foot.distanceTo(pointer)];
      });
    }
    const at = found.corner ?? (found.edge && locate(map.unproject(found.edge)));
    return at ? { at: { lat: at.lat, lon: at.lon }, snapped: true } : free;
  };
}
