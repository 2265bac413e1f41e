import { expect, test } from "vitest";
import { parseNumber, parseNumbers } from "./parse";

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

test("a list is read, unless a comma could be a decimal one", () => {
  expect(["30 42.5", "30, 42.5", "30;42.5", "30，42.5"].map(parseNumbers)).toEqual(Array(4).fill([30, 42.5]));
  expect(["", "30,45", "30 high"].map(parseNumbers)).toEqual([[], null, null]);
});
