import { expect, test } from "vitest";
import { back, begin, forward, record } from "./history";

test("one gesture is one step", () => {
  const drag = Symbol();
  const history = record(record(record(begin("a"), "b", drag), "c", drag), "d", Symbol());
  expect(back(history).present).toBe("c");
  expect(back(back(history)).present).toBe("a");
  expect(forward(forward(back(back(history)))).present).toBe("d");
});

test("an edit after an undo is a step of its own, and ends the redo", () => {
  const drag = Symbol();
  const history = record(back(record(begin("a"), "b", drag)), "c", drag);
  expect(forward(history)).toBe(history);
  expect(back(history).present).toBe("a");
});
