import type { Geometry, Height, LatLon, Mission, Vertex } from "../api/generated";

/** One vertex of a shape. Ring 0 is the line or boundary; the others are holes. */
export interface VertexPath {
  ring: number;
  index: number;
}

/** The same meridian, within half a turn of `near`. */
export const wrapLon = (lon: number, near = 0) => lon - 360 * Math.round((lon - near) / 360);

/** A position with its longitude between -180 and 180, both included. */
export const onGlobe = (lat: number, lon: number): LatLon => ({ lat, lon: Math.abs(lon) > 180 ? wrapLon(lon) : lon });

export function rings(geometry: Geometry): Vertex[][] {
  switch (geometry.kind) {
    case "point":
      return [[geometry.at]];
    case "line":
      return [geometry.vertices];
    case "polygon":
      return [geometry.outer, ...geometry.holes];
  }
}

export const vertices = (geometry: Geometry) => rings(geometry).flat();
export const missionVertices = (mission: Mission) => mission.features.flatMap(({ geometry }) => vertices(geometry));
export const vertexAt = (geometry: Geometry, { ring, index }: VertexPath) => rings(geometry)[ring]?.[index];

export const LEAST_VERTICES = { point: 1, line: 2, polygon: 3 };

/** A shape of the given kind, or null if its first ring is too short. Holes that are too short are closed. */
export function shape(kind: Geometry["kind"], [first = [], ...holes]: Vertex[][]): Geometry | null {
  const [at] = first;
  if (!at || first.length < LEAST_VERTICES[kind]) return null;
  if (kind === "point") return { kind, at };
  if (kind === "line") return { kind, vertices: first };
  return { kind, outer: first, holes: holes.filter((hole) => hole.length >= LEAST_VERTICES.polygon) };
}

function splice(geometry: Geometry, path: VertexPath, remove: number, ...insert: Vertex[]): Geometry {
  const changed = rings(geometry).map((ring, number) =>
    number === path.ring ? [...ring.slice(0, path.index), ...insert, ...ring.slice(path.index + remove)] : ring,
  );
  return shape(geometry.kind, changed) ?? geometry;
}

/** The vertex keeps its height. */
export function moveVertex(geometry: Geometry, path: VertexPath, { lat, lon }: LatLon): Geometry {
  const vertex = vertexAt(geometry, path);
  return vertex ? splice(geometry, path, 1, { ...vertex, lat, lon }) : geometry;
}

/** Gives back the same shape if it has no vertex to spare. */
export const removeVertex = (geometry: Geometry, path: VertexPath) => splice(geometry, path, 1);

function heightBetween(a?: Height, b?: Height): Height | undefined {
  return a && b && a.above === b.above ? { metres: (a.metres + b.metres) / 2, above: a.above } : (a ?? b);
}

/** Halves the edge that ends at `path`, so that the new vertex takes that index. */
export function insertVertex(geometry: Geometry, path: VertexPath): Geometry {
  const ring = rings(geometry)[path.ring] ?? [];
  const [a, b] = [ring[path.index - 1], ring[path.index % ring.length]];
  if (!a || !b) return geometry;
  const middle = onGlobe((a.lat + b.lat) / 2, (a.lon + wrapLon(b.lon, a.lon)) / 2);
  const height = heightBetween(a.height, b.height);
  return splice(geometry, path, 0, height ? { ...middle, height } : middle);
}

export function withoutHeights(geometry: Geometry): Geometry {
  const flat = rings(geometry).map((ring) => ring.map(({ lat, lon }) => ({ lat, lon })));
  return shape(geometry.kind, flat) ?? geometry;
}
