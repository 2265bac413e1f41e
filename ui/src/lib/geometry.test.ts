import { expect, test } from "vitest";
import type { Feature, Geometry, Vertex } from "../api/generated";
import {
  changeVertices,
  insertVertex,
  moveVertices,
  reversed,
  rings,
  vertexAt,
  withHeight,
  withWaypoint,
  type VertexPath,
} from "./geometry";
import { ROLES, withUse } from "./roles";

const at = (lat: number, lon: number, metres?: number): Vertex =>
  metres === undefined ? { lat, lon } : { lat, lon, height: { metres, above: "sea_level" } };

const outer = [at(0, 0, 100), at(0, 8, 200), at(8, 8), at(8, 0, 400)];
const hole = [at(2, 2), at(2, 4), at(4, 4)];
const field: Geometry = { kind: "polygon", outer, holes: [hole] };

const removeVertex = (geometry: Geometry, path: VertexPath) => changeVertices(geometry, [path], () => null);
const line = (vertices: Vertex[], role = ROLES.waypoint): Feature => ({
  name: "",
  notes: "",
  geometry: { kind: "line", vertices },
  role,
});

test("a moved vertex keeps its height, and nothing else changes", () => {
  const path = { ring: 0, index: 1 };
  const moved = moveVertices(field, [path], path, { lat: 1, lon: 9 });
  expect(rings(moved)).toEqual([outer.with(1, at(1, 9, 200)), hole]);
});

test("an inserted vertex is halfway in place and height, on the closing edge too", () => {
  for (const [index, expected] of [
    [1, at(0, 4, 150)],
    [2, at(4, 8, 200)],
    [4, at(4, 0, 250)],
  ] as const) {
    expect(rings(insertVertex(field, { ring: 0, index }))).toEqual([outer.toSpliced(index, 0, expected), hole]);
  }
});

test("heights from different zeros are never averaged", () => {
  const low: Vertex = { lat: 0, lon: 0, height: { metres: 30, above: "ground" } };
  const path = { ring: 0, index: 1 };
  expect(vertexAt(insertVertex({ kind: "line", vertices: [low, at(0, 2, 900)] }, path), path)?.height).toEqual(
    low.height,
  );
});

test("an edge across the 180th meridian is halved the short way", () => {
  const path = { ring: 0, index: 1 };
  expect(vertexAt(insertVertex({ kind: "line", vertices: [at(0, 179), at(0, -177)] }, path), path)).toEqual(
    at(0, -179),
  );
});

test("a shape never loses a vertex that it needs, but a hole closes", () => {
  const triangle = removeVertex(field, { ring: 0, index: 0 });
  expect(rings(triangle)).toEqual([outer.slice(1), hole]);
  expect(removeVertex(triangle, { ring: 0, index: 0 })).toBe(triangle);
  expect(rings(removeVertex(field, { ring: 1, index: 0 }))).toEqual([outer]);
});

test("vertices moved together keep their distances, across the 180th meridian too", () => {
  const [first, second] = [
    { ring: 0, index: 0 },
    { ring: 0, index: 1 },
  ];
  const { geometry } = line([at(0, 177), at(1, 179), at(5, 170)]);
  expect(rings(moveVertices(geometry, [first, second], first, at(2, 179)))).toEqual([
    [at(2, 179), at(3, -179), at(5, 170)],
  ]);
});

test("a point that loses its height keeps its actions, and one with nothing to say has no waypoint", () => {
  const busy = withWaypoint(at(1, 2, 30), { actions: [{ kind: "photo" }] });
  expect(withHeight(busy, undefined)).toStrictEqual({
    ...at(1, 2),
    waypoint: { speed_m_s: null, actions: [{ kind: "photo" }] },
  });
  expect(withWaypoint(busy, { actions: [] })).toStrictEqual(at(1, 2, 30));
});

test("a leg keeps its speed and its video when it is halved or reversed", () => {
  const start = withWaypoint(at(0, 0), { speed_m_s: 2, actions: [{ kind: "start_video" }] });
  const route = line([start, withWaypoint(at(0, 1), { actions: [{ kind: "stop_video" }] }), at(0, 2)]);
  const middle = { ring: 0, index: 1 };
  expect(vertexAt(insertVertex(route.geometry, middle), middle)?.waypoint).toEqual({ speed_m_s: 2, actions: [] });
  expect(vertexAt(reversed(route).geometry, middle)).toEqual({ ...start, lon: 1 });
  expect(reversed(reversed(route))).toEqual(route);
});

test("a reversed corridor covers the same strip", () => {
  const pattern = { kind: "corridor", left_m: 5, right_m: 40, structure_height_m: 30 } as const;
  const { role } = reversed(line([at(0, 0), at(0, 1)], { kind: "work", pattern }));
  expect(role).toEqual({ kind: "work", pattern: { ...pattern, left_m: 40, right_m: 5 } });
});

test("only a closed line becomes a field, and as a no-fly zone it shuts its inside too", () => {
  const [open, closed] = [line(hole), line([...hole, at(2, 2)])];
  expect(withUse(open, "scan")).toBe(open);
  for (const use of ["scan", "no_fly"] as const) {
    expect(withUse(closed, use).geometry).toEqual({ kind: "polygon", outer: hole, holes: [] });
  }
});
