import axe from "axe-core";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, expect } from "vitest";
import type { Mission } from "../../ui/src/api/generated";
import { Rig, TARGET } from "./rig";
import { until } from "./wait";
import type { Page, Point } from "./webdriver";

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

const CALL = `const [method, path, content] = args, body = new TextEncoder().encode(JSON.stringify(content));
  if (!window.isTauri) {
    const headers = { "X-Artex": "1", "Content-Type": "application/json" };
    const response = await fetch(path, { method, headers, body: content ? body : undefined });
    return [response.status, await response.text()];
  }
  const headers = { "Artex-Method": method, "Artex-Path": path, "Artex-Type": "application/json" };
  const reply = await __TAURI_INTERNALS__.invoke("request", body, { headers });
  return [new DataView(reply).getUint16(0), new TextDecoder().decode(reply.slice(2))];`;

/** Calls the API from inside the page, as whoever is signed in there. */
export async function call<T>(page: Page, method: string, path: string, content: object | null = null): Promise<T> {
  const [status, text] = await page.settle<[number, string]>(CALL, method, `/api/v1/${path}`, content);
  if (status >= 300) throw new Error(`${method} ${path}: ${text}`);
  return JSON.parse(text) as T;
}

/** The autosaved mission, once it is as expected. */
export const draft = (page: Page, holds: (mission: Mission) => unknown) =>
  until("the draft", async () => {
    const mission = await call<Mission | null>(page, "GET", "draft");
    return mission && holds(mission) ? mission : null;
  });

/** Loads the page afresh on the sample, or on what `change` makes of it, whatever was left behind. */
export async function openSample(page: Page, change = (sample: Mission) => sample, preferences = {}): Promise<Mission> {
  const mission = change(await call<Mission>(page, "GET", "sample"));
  await page.run(
    `localStorage["artex.preferences"] = arguments[0]`,
    JSON.stringify({ state: preferences, version: 0 }),
  );
  // Tried again if an autosave that was still under way lands after this one.
  await until("the mission to open", async () => {
    await call(page, "PUT", "draft", mission);
    const written = JSON.stringify(await call(page, "GET", "draft"));
    await page.post("/refresh");
    await page.waitFor(".summary[aria-busy=false]");
    return written === JSON.stringify(await call(page, "GET", "draft"));
  });
  return mission;
}

/** Presses a button that asks for files, and answers with these. */
export async function choose(
  { page, rig }: { page: Page; rig: Rig },
  button: string,
  files: Record<string, string | Buffer>,
) {
  for (const [name, content] of Object.entries(files)) writeFileSync(join(rig.folder, name), content);
  // Headless Chromium would dismiss its chooser at once.
  await page.run("HTMLInputElement.prototype.click = () => {}");
  await page.press(button);
  await page.sendKeys(
    "input[type=file]",
    Object.keys(files)
      .map((name) => join(rig.folder, name))
      .join("\n"),
  );
}

/** What the browser saved, once it has. */
export async function download({ downloads }: Rig, ending: string): Promise<Buffer> {
  const name = await until(`a ${ending} file`, () =>
    readdirSync(downloads).find((name) => name.endsWith(ending) && !name.startsWith(".")),
  );
  const content = await until(name, () => [readFileSync(join(downloads, name))].find(({ length }) => length > 0));
  rmSync(join(downloads, name));
  return content;
}

/** A place on the Plan screen's map, in pixels from its centre. */
export async function onMap(page: Page, x: number, y: number): Promise<Point> {
  const [centre = { x: 0, y: 0 }] = await page.centres(".plan-screen .map");
  return { x: centre.x + x, y: centre.y + y };
}

/** Fails on anything that axe calls serious or critical. */
export async function expectAccessible(page: Page) {
  if (await page.run("return !window.axe")) await page.run(axe.source);
  const found = await page.settle<string[]>(`const { violations } = await axe.run({ resultTypes: ["violations"] });
    return violations.filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map(({ target, failureSummary }) => id + " " + target + " " + failureSummary));`);
  expect(found).toEqual([]);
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

  await page.enter("speedup", "100");
  await page.press("Rehearse");
  await page.waitFor(".aircraft-card.rehearsal[data-phase=flying]");
  await page.waitFor(`.map .aircraft:not([aria-label^="0 "])`);
  expect(await page.count(".live")).toBe(0);

  await page.waitFor(".result", 420_000);
  expect(await page.texts(".result h2")).toEqual(["Rehearsal completed"]);
  expect(await page.texts(".column .count")).toEqual(["0", "0", String(sorties), "0"]);
  await until("a trail for each sortie", async () => (await page.count(".path.flown.work")) === sorties);
  // More than one flight means a battery was swapped.
  expect((await page.texts(".result li")).join()).toMatch(/[2-9] flights/);
}
