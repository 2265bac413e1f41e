import { expect, test } from "vitest";
import type { Trail } from "../api/generated";
import { joinTrails } from "./trails";

function stretch(first: number, end: number): Trail {
  const points = Array.from({ length: end - first }, (_, index) => ({
    lat: 0,
    lon: 0,
    msl_m: 0,
    time_s: first + index,
    work: true,
  }));
  return { attempt: 7, task_id: 1, job_id: 1, worker_id: "one", first, points };
}

test("overlapping and repeated stretches give each point once", () => {
  const { flights, gap } = joinTrails(new Map(), [stretch(0, 4), stretch(2, 6), stretch(1, 3), stretch(6, 7)]);
  expect([flights.get(7), gap]).toEqual([stretch(0, 7), false]);
});

test("a stretch after a gap is reported and not joined on", () => {
  const { flights, gap } = joinTrails(new Map(), [stretch(0, 2), stretch(3, 5)]);
  expect([flights.get(7), gap]).toEqual([stretch(0, 2), true]);
});
