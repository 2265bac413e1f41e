import { expect, test } from "vitest";
import { areaOf, bearing, contains, metresBetween } from "./measure";
import { lowest, nearest, profileOf, stationAt } from "./profile";

const at = (lat: number, lon: number) => ({ lat, lon });
const square = (west: number, east: number, north: number) => [
  at(0, west),
  at(0, east),
  at(north, east),
  at(north, west),
];

test("a degree is as long as on the WGS 84 ellipsoid", () => {
  expect(metresBetween(at(0, 179.5), at(0, -179.5))).toBeCloseTo(111_319.5, 0);
  expect(metresBetween(at(44.5, 8), at(45.5, 8))).toBeCloseTo(111_131.8, 0);
  expect(bearing(at(0, -179.5), at(0, 179.5))).toBe(270);
});

test("an area leaves out its holes, and knows what is inside it across the 180th meridian", () => {
  const outer = square(179.995, -179.995, 0.01);
  const holes = [square(179.996, -179.999, 0.005)];
  expect(areaOf({ kind: "polygon", outer, holes }) / (1113.195 * 1105.743)).toBeCloseTo(0.75, 4);
  expect([at(0.005, 180), at(0.005, 0), at(0.02, 180)].map((place) => contains(outer, place))).toEqual([
    true,
    false,
    false,
  ]);
});

test("a profile finds the ridge, and the same place by distance and by the map", () => {
  const flown = [
    [0, 100],
    [0, 150],
    [0.001, 200],
    [0.002, 150],
    [0.002, 100],
  ] as const;
  const points = flown.map(([lon, msl_m]) => ({ lat: 0, lon, msl_m, time_s: 0, work: true }));
  const profile = profileOf({ track: { aircraft: "A1", sortie: 1, points }, ground_m: [100, 100, 180, 100, 100] });
  expect(lowest(profile)).toMatchObject({ lon: 0.001, path_m: 200, ground_m: 180 });
  const near = nearest(profile, at(0.0001, 0.0005));
  expect(near?.off_m).toBeCloseTo(11.06, 2);
  expect(near?.station.ground_m).toBeCloseTo(140);
  expect(stationAt(profile, near?.station.along_m ?? 0)?.lon).toBeCloseTo(0.0005, 9);
});
