import { expect, test } from "vitest";
import { rehearseTheSample, session } from "./scenario";

const running = session((rig) => rig.openWindow());

test("the window reshapes and rehearses the sample", () => rehearseTheSample(running.page));

test("SIGTERM stops the window's database", async () => {
  expect(running.rig.databasePid()).toBeDefined();
  await running.rig.stopStation();
  expect(running.rig.databasePid()).toBeUndefined();
});
