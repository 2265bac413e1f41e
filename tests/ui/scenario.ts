import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, expect } from "vitest";
import { Rig, TARGET } from "./rig";
import { until } from "./wait";
import type { Page } from "./webdriver";

/** One rig and page for a whole test file. A test that fails leaves a screenshot and prints the programs' output. */
export function session(open: (rig: Rig) => Promise<Page>) {
  const running = {} as { rig: Rig; page: Page };
  beforeAll(async () => {
    running.rig = new Rig();
    running.page = await open(running.rig).catch((cause: unknown) => {
      throw new Error(`the programs did not start:\n${running.rig.output()}`, { cause });
    });
  });
  beforeEach(({ onTestFailed, task }) => {
    onTestFailed(async () => {
      console.error(running.rig.output());
      const folder = join(TARGET, "ui-failures");
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, `${task.name.replace(/\W+/g, "-")}.png`), await running.page.screenshot());
    });
  });
  afterAll(() => running.rig.close());
  return running;
}

/** The totals and each sortie's figures, once the plan of the mission on screen has been drawn. */
export async function planFigures(page: Page): Promise<string> {
  await page.waitFor(".summary[aria-busy=false] .totals");
  return (await page.each(".totals, .timeline .bar", "e.title || e.textContent")).join("\n");
}

const plannedPaths = async (page: Page) => (await page.each(".plan-screen .path.work", "e.getAttribute('d')")).join();

/** The main job, from a first start: reshape the sample, rehearse it and see it through. */
export async function rehearseTheSample(page: Page) {
  const before = { figures: await planFigures(page), paths: await plannedPaths(page) };

  await page.click(".shape-list .use-scan");
  await page.waitFor(".handle.vertex");
  const corners = await page.centres(".handle.vertex");
  const corner = corners.reduce((lowest, other) => (other.y > lowest.y ? other : lowest));
  const mean = (axis: "x" | "y") => corners.reduce((sum, point) => sum + point[axis], 0) / corners.length;
  const inwards = { x: (mean("x") - corner.x) / 3, y: (mean("y") - corner.y) / 3 };
  await page.drag(corner, inwards);

  await until("the plan to change", async () => (await planFigures(page)) !== before.figures);
  expect(await plannedPaths(page)).not.toBe(before.paths);
  const moved = (await page.centres(".handle.picked"))[0] ?? corner;
  expect(Math.hypot(moved.x - corner.x - inwards.x, moved.y - corner.y - inwards.y)).toBeLessThan(4);
  await planFigures(page);
  const sorties = await page.count(".timeline .bar");
  expect(sorties).toBeGreaterThan(1);

  await page.press("Rehearse");
  await page.waitFor(".aircraft-card.rehearsal[data-phase=flying]");
  await page.waitFor(".map .aircraft.rehearsal");
  expect(await page.count(".live")).toBe(0);

  await page.waitFor(".result", 420_000);
  expect(await page.texts(".result h2")).toEqual(["Rehearsal completed"]);
  expect(await page.each(".task", "e.dataset.status")).toEqual(Array(sorties).fill("completed"));
  await until("a trail for each sortie", async () => (await page.count(".path.flown.work")) === sorties);
}
