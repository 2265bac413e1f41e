import { expect, test } from "vitest";
import { bundles } from "./bundles";
import { pick } from "./picking";
import { datesBetween } from "./schedule";

const plain = { shiftKey: false, ctrlKey: false, metaKey: false };

test("a click replaces, Ctrl toggles, and Shift reaches from the first picked", () => {
  const order = [2, 4, 6, 8];
  expect(pick([2, 4], 8, plain, Number, order)).toEqual([8]);
  expect([4, 8].map((item) => pick([2, 4], item, { ...plain, ctrlKey: true }, Number))).toEqual([[2], [2, 4, 8]]);
  expect(pick([6, 8], 2, { ...plain, shiftKey: true }, Number, order)).toEqual([6, 4, 2]);
});

test("each shapefile gets its own parts, whatever their letter case", () => {
  const files = ["a.DBF", "b.shp", "A.shp", "b.prj", "c.prj"].map((name) => ({ name, bytes: new Uint8Array() }));
  const names = bundles(files).map(({ file, beside }) => [file, ...beside].map(({ name }) => name));
  expect(names).toEqual([["b.shp", "b.prj"], ["A.shp", "a.DBF"], ["c.prj"]]);
});

test("repeat days include both ends, across a change of the clocks", () => {
  expect(datesBetween("2027-03-26", "2027-03-29", [5, 0, 1])).toEqual(["2027-03-26", "2027-03-28", "2027-03-29"]);
  expect(datesBetween("2027-03-29", "2027-03-26", [5])).toEqual([]);
});
