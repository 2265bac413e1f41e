import L from "leaflet";
import { feature } from "topojson-client";
import type { GeometryCollection, Topology } from "topojson-specification";
import land from "world-atlas/land-50m.json?raw";
import { wrapLon } from "../lib/geometry";

/** One closed coastline, on a world that is one unit wide. */
export interface Shore {
  points: L.Point[];
  bounds: L.Bounds;
}

function shore(ring: GeoJSON.Position[]): Shore {
  let last = ring[0]?.[0] ?? 0;
  const places = ring.map(([lon = 0, lat = 0]) => L.latLng(lat, (last = wrapLon(lon, last))));
  const first = places[0]?.lng ?? last;
  // Antarctica's coast goes round the world, and is closed through the pole.
  if (Math.abs(last - first) > 180) places.push(L.latLng(-90, last), L.latLng(-90, first));
  const points = places.map((place) => L.CRS.EPSG3857.latLngToPoint(place, 0).divideBy(256));
  return { points, bounds: L.bounds(points) };
}

const topology = JSON.parse(land) as Topology<{ land: GeometryCollection }>;

export const shores = feature(topology, topology.objects.land)
  .features.flatMap(({ geometry }) => (geometry.type === "MultiPolygon" ? geometry.coordinates.flat() : []))
  .map(shore);
