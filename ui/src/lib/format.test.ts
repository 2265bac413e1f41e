import { expect, onTestFinished, test } from "vitest";
import { languageOf, prefer, usePreferences } from "../state/preferences";
import { unitOf } from "./units";
import { area, speed, distance, duration, fileName, length } from "./format";

test("rounding carries into the larger unit", () => {
  expect([59.4, 59.6, 125, 3599.7, 7290].map(duration)).toEqual(["59 s", "1 min", "2 min 5 s", "1 h", "2 h 2 min"]);
  expect([999.4, 999.6].map(distance)).toEqual(["999 m", "1.0 km"]);
  expect(length(-0.2)).toBe("0 m");
});

test("a mission's name becomes a plain file name", () => {
  expect(fileName("../North: 稻田?", "kml")).toBe("North  稻田.kml");
  expect(fileName(" . ", "kml")).toBe("mission.kml");
});

test("imperial units are converted both ways", () => {
  prefer({ units: "imperial" });
  onTestFinished(() => prefer({ units: "metric" }));
  expect([length(120), distance(5000), speed(10), area(10_000)]).toEqual(["394 ft", "3.1 mi", "22.4 mph", "2.47 ac"]);
  expect(unitOf("length").stored(400)).toBe(121.92);
  expect(unitOf("temperature").stored(212)).toBe(100);
  expect(unitOf("dose").stored(1)).toBeCloseTo(9.354, 3);
});

test("the language is the first of the system's that is spoken", () => {
  const spoken = [["zh-CN", "en"], ["de", "zh-Hans"], ["en-US", "zh"], ["fr"]];
  expect(spoken.map((system) => languageOf(usePreferences.getState(), system))).toEqual(["zh", "zh", "en", "en"]);
});
