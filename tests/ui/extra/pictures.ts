// Photographs every screen in both languages and themes, into target/ui-pictures.
// Those in docs/images are copies of the English, light ones.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "vitest";
import type { Job } from "../../../ui/src/api/generated";
import { POWER_LINE, ridge } from "../files";
import { TARGET } from "../rig";
import { call, choose, openSample, planFigures, session } from "../scenario";
import { KEYS } from "../webdriver";

const FOLDER = join(TARGET, "ui-pictures");
const running = session((rig) => rig.openChromium());

test.each([
  ["en", "light"],
  ["zh", "dark"],
  ["zh", "light"],
  ["en", "dark"],
])("%s, %s", async (language, theme) => {
  const { page } = running;
  const nth = (list: string, n: number) => page.click(`${list} > button:nth-of-type(${n})`);
  const labelOf = async (selector: string) => (await page.texts(selector))[0] ?? "";
  async function shoot(name: string, restMs = 700) {
    await new Promise((resolve) => setTimeout(resolve, restMs));
    mkdirSync(FOLDER, { recursive: true });
    writeFileSync(join(FOLDER, `${name}-${language}-${theme}.png`), await page.screenshot());
    if (name.endsWith("dialog")) await page.click("dialog footer > button");
  }

  await openSample(page, undefined, { language, theme });
  await page.click(".shape-list .use-scan");
  await shoot("plan");
  await page.click(".shape-list .use-waypoint");
  await nth(".summary .tabs", 3);
  await page.click(".points li:nth-child(2) button");
  await page.pick("add-action", "gimbal");
  await shoot("points");
  await nth(".summary .tabs", 1);
  await nth(".side .tabs", 3);
  await page.click(".tools > :nth-child(3)");
  await shoot("fleet");
  await page.key(KEYS.escape);
  for (const [name, n] of [
    ["library", 6],
    ["export", 7],
    ["field", 8],
  ] as const) {
    await nth(".file-bar", n);
    await shoot(`${name}-dialog`);
  }
  await nth(".launch", 2);
  await page.click("[name=crew]");
  await page.click("[name=when][value=repeat]");
  await shoot("schedule");
  await page.click("dialog .form footer > button");

  await openSample(page, undefined, { language, theme });
  await nth(".launch", 1);
  await page.waitFor(".aircraft-card[data-phase=flying]");
  await shoot("fly", 14_000);
  await page.click(".task[data-status=assigned]");
  await shoot("task-dialog");
  await page.click(".aircraft-card header > button:last-child");
  await shoot("aircraft-dialog");
  await nth(".header .tabs", 3);
  await shoot("tasks");
  for (const { id, finished_at } of await call<Job[]>(page, "GET", "jobs")) {
    if (!finished_at) await call(page, "POST", `jobs/${id}/cancel`);
  }
  await nth(".header .tabs", 2);
  await shoot("report", 2500);
  await nth(".header .tabs", 4);
  await page.waitFor(".health-screen:not(:has(.spin))");
  await shoot("health");
  await nth(".header .tabs", 5);
  for (const [index, name] of ["settings", "maps", "database", "rules"].entries()) {
    await nth(".settings-screen .tabs", index + 1);
    if (name === "maps") await page.click("[name=kind][value=server]");
    await shoot(name);
  }

  await nth(".header .tabs", 1);
  await choose(running, await labelOf(".file-bar > button:nth-of-type(3)"), { "line.geojson": POWER_LINE });
  await page.pick("role", "corridor", ".roles li:nth-child(1)");
  await page.pick("role", "launch_site", ".roles li:nth-child(2)");
  await shoot("import");
  await nth("dialog footer", 2);
  await page.waitFor("[data-code=ground_unknown]");
  await shoot("problems");
  await choose(running, await labelOf(".problems button:last-child"), { "N47E008.hgt": ridge() });
  await nth(".side .tabs", 2);
  await page.pick("payload", "survey");
  await planFigures(page);
  await nth(".summary .tabs", 2);
  const [middle = { x: 0, y: 0 }] = await page.centres(".profile-chart");
  await page.hover({ x: middle.x - 150, y: middle.y });
  await shoot("profile", 4500);
  for (let step = 0; step < 10; step++) await nth(".plan-screen .map-zoom", 2);
  await shoot("coasts", 2500);
});
