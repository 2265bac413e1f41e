import { expect, test } from "vitest";
import { distance, duration, fileName, metres } from "./format";

test("rounding carries into the larger unit", () => {
  expect([59.4, 59.6, 125, 3599.7, 7290].map(duration)).toEqual(["59 s", "1 min", "2 min 5 s", "1 h", "2 h 2 min"]);
  expect([999.4, 999.6].map(distance)).toEqual(["999 m", "1.0 km"]);
  expect(metres(-0.2)).toBe("0 m");
});

test("a mission's name becomes a plain file name", () => {
  expect(fileName("../North: 稻田?", "kml")).toBe("North  稻田.kml");
  expect(fileName(" . ", "kml")).toBe("mission.kml");
});
