import { expect, test } from "vitest";
import type { Geometry, Vertex } from "../api/generated";
import { insertVertex, moveVertex, removeVertex, rings, vertexAt, withoutHeights } from "./geometry";

const at = (lat: number, lon: number, metres?: number): Vertex =>
  metres === undefined ? { lat, lon } : { lat, lon, height: { metres, above: "sea_level" } };

const outer = [at(0, 0, 100), at(0, 8, 200), at(8, 8), at(8, 0, 400)];
const hole = [at(2, 2), at(2, 4), at(4, 4)];
const field: Geometry = { kind: "polygon", outer, holes: [hole] };

test("a moved vertex keeps its height, and nothing else changes", () => {
  const moved = moveVertex(field, { ring: 0, index: 1 }, { lat: 1, lon: 9 });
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

test("removing heights keeps places and holes", () => {
  expect(rings(withoutHeights(field))).toStrictEqual([[at(0, 0), at(0, 8), at(8, 8), at(8, 0)], hole]);
});
