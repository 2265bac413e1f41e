import { expect, test } from "vitest";
import { position } from "./format";
import { parseNumber, parsePosition } from "./parse";

test.each([
  ["12.5", 12.5],
  ["12,5", 12.5],
  [" 60 ", 60],
  ["-3", -3],
  [",5", 0.5],
  ["0,125", 0.125],
  ["7.", 7],
])("%j is read as %d", (text, number) => {
  expect(parseNumber(text)).toBe(number);
});

test.each(["", " ", "1,200", "1,200.5", "1.2.3", "1 200", "12m", "1e3", "0x10", "Infinity", "-", ".", "10²"])(
  "%j is refused as a number",
  (text) => {
    expect(parseNumber(text)).toBeNull();
  },
);

test.each([
  ["47.25, 8.5", 47.25, 8.5],
  ["-33.5 -70.75", -33.5, -70.75],
  ["33.5 S, 70.75 w", -33.5, -70.75],
  [`47°15'0"N 8°30'E`, 47.25, 8.5],
  ["-0°30' 180", -0.5, 180],
  [position({ lat: -12.0000005, lon: 179.5 }), -12.0000005, 179.5],
])("%j is a position", (text, lat, lon) => {
  expect(parsePosition(text)).toEqual({ lat, lon });
});

test.each(["47.25", "47,25 8,5", "91, 0", "0, 181", "8.5 E 47.25 N", "-47 S, 8 E", "47°61' 8°", "1, 2, 3"])(
  "%j is refused as a position",
  (text) => {
    expect(parsePosition(text)).toBeNull();
  },
);
