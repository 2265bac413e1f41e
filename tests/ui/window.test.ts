import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { POWER_LINE } from "./files";
import { rehearseTheSample, session } from "./scenario";

const running = session((rig) => {
  writeFileSync(join(rig.folder, "线路.geojson"), POWER_LINE);
  return rig.openWindow(join(rig.folder, "线路.geojson"));
});

test("a file on the command line is offered", async () => {
  await running.page.waitFor(".roles li");
  expect(await running.page.texts("dialog h2")).toEqual(["线路.geojson"]);
  await running.page.press("Go back", "dialog");
});

test("the window reshapes and rehearses the sample", () => rehearseTheSample(running.page));

test("SIGTERM stops the window's database", async () => {
  expect(running.rig.databasePid()).toBeDefined();
  await running.rig.stopStation();
  expect(running.rig.databasePid()).toBeUndefined();
});
