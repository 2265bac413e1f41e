import type { Action, Feature, Geometry, Height, LatLon, Mission, Vertex, Waypoint } from "../api/generated";

/** One vertex of a shape. Ring 0 is the line or boundary; the others are holes. */
export interface VertexPath {
  ring: number;
  index: number;
}

/** The same meridian, within half a turn of `near`. */
export const wrapLon = (lon: number, near = 0) => lon - 360 * Math.round((lon - near) / 360);

/** A position with its longitude between -180 and 180, both included. */
export const onGlobe = (lat: number, lon: number): LatLon => ({
  lat: Math.max(-90, Math.min(90, lat)),
  lon: Math.abs(lon) > 180 ? wrapLon(lon) : lon,
});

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

export const keyOf = ({ ring, index }: VertexPath) => ring * 2 ** 32 + index;

export function pathsOf(geometry: Geometry): VertexPath[] {
  return rings(geometry).flatMap((vertices, ring) => vertices.map((_, index) => ({ ring, index })));
}

/** Changes some vertices, and drops those that become null. Gives back the same shape if too few would be left. */
export function changeVertices(geometry: Geometry, paths: VertexPath[], change: (vertex: Vertex) => Vertex | null) {
  const chosen = new Set(paths.map(keyOf));
  const changed = rings(geometry).map((vertices, ring) =>
    vertices
      .map((vertex, index) => (chosen.has(keyOf({ ring, index })) ? change(vertex) : vertex))
      .filter((vertex) => vertex !== null),
  );
  return shape(geometry.kind, changed) ?? geometry;
}

/** Puts the `held` vertex at a place, and carries the others along. All keep their heights and actions. */
export function moveVertices(geometry: Geometry, paths: VertexPath[], held: VertexPath, to: LatLon): Geometry {
  const from = vertexAt(geometry, held);
  if (!from) return geometry;
  const [north, east] = [to.lat - from.lat, to.lon - from.lon];
  return changeVertices(geometry, paths, (vertex) => ({
    ...vertex,
    ...(vertex === from ? onGlobe(to.lat, to.lon) : onGlobe(vertex.lat + north, vertex.lon + east)),
  }));
}

/** Leaves out a waypoint that says nothing, as the station does. */
export function withWaypoint({ waypoint: old, ...vertex }: Vertex, change: Partial<Waypoint>): Vertex {
  const waypoint = { speed_m_s: null, actions: [], ...old, ...change };
  return waypoint.speed_m_s === null && waypoint.actions.length === 0 ? vertex : { ...vertex, waypoint };
}

export function withHeight({ lat, lon, waypoint }: Vertex, height: Height | undefined): Vertex {
  return { lat, lon, ...(height && { height }), ...(waypoint && { waypoint }) };
}

function heightBetween(a?: Height, b?: Height): Height | undefined {
  return a && b && a.above === b.above ? { metres: (a.metres + b.metres) / 2, above: a.above } : (a ?? b);
}

/** Halves the edge that ends at `path`, so that the new vertex takes that index. */
export function insertVertex(geometry: Geometry, path: VertexPath): Geometry {
  const ring = rings(geometry)[path.ring] ?? [];
  const [a, b] = [ring[path.index - 1], ring[path.index % ring.length]];
  if (!a || !b) return geometry;
  const middle = onGlobe((a.lat + b.lat) / 2, (a.lon + wrapLon(b.lon, a.lon)) / 2);
  const vertex = withHeight(middle, heightBetween(a.height, b.height));
  return splice(geometry, path, 0, withWaypoint(vertex, { speed_m_s: a.waypoint?.speed_m_s ?? null }));
}

const OTHER_END: Partial<Record<Action["kind"], Action>> = {
  start_video: { kind: "stop_video" },
  stop_video: { kind: "start_video" },
};

/** A line from its other end. Each leg keeps its speed and its video, and a corridor keeps its side. */
export function reversed(feature: Feature): Feature {
  const { geometry, role } = feature;
  if (geometry.kind !== "line") return feature;
  const vertices = geometry.vertices.toReversed().map((vertex, index, all) =>
    withWaypoint(vertex, {
      speed_m_s: all[index + 1]?.waypoint?.speed_m_s ?? null,
      actions: vertex.waypoint?.actions.map((action) => OTHER_END[action.kind] ?? action) ?? [],
    }),
  );
  const turned: Feature = { ...feature, geometry: { kind: "line", vertices } };
  if (role.kind !== "work" || role.pattern.kind !== "corridor") return turned;
  const { left_m, right_m } = role.pattern;
  return { ...turned, role: { kind: "work", pattern: { ...role.pattern, left_m: right_m, right_m: left_m } } };
}

export const samePlace = (a?: LatLon, b?: LatLon) => a?.lat === b?.lat && a?.lon === b?.lon;

/** The area inside a line that ends where it began, or null for any other shape. */
export function enclosed(geometry: Geometry): Geometry | null {
  if (geometry.kind !== "line" || !samePlace(geometry.vertices[0], geometry.vertices.at(-1))) return null;
  return shape("polygon", [geometry.vertices.slice(0, -1)]);
}
