import { renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { Job, LibraryEntry, Mission, Setting, Worker } from "../../ui/src/api/generated";
import { POWER_LINE, ridge } from "./files";
import { call, choose, download, draft, expectAccessible, openSample, planFigures, session } from "./scenario";
import { until } from "./wait";
import { KEYS } from "./webdriver";

const running = session((rig) => rig.openChromium());

const says = (selector: string, text: RegExp) =>
  until(`${selector} to say ${text.source}`, async () =>
    (await running.page.texts(selector)).some((said) => text.test(said)),
  );

test("the planner imports a power line, adds terrain, mends its clearance, exports and schedules it", async () => {
  const { page, rig } = running;
  await choose(running, "Open", { "line.geojson": POWER_LINE });
  await page.pick("role", "corridor", ".roles li:nth-child(1)");
  await page.pick("role", "launch_site", ".roles li:nth-child(2)");
  await expectAccessible(page);
  await page.press("Open as a mission");
  await choose(running, "Load elevation", { "N47E008.hgt": ridge() });
  await planFigures(page);

  await page.press("Flight");
  await page.enter("altitude_m", "12");
  await page.waitFor(".problems .blocking");
  expect(await page.each(".launch .button", "e.ariaDisabled")).toEqual(["true", "true"]);
  await expectAccessible(page);
  await page.enter("altitude_m", "70");
  await planFigures(page);

  await page.press("Profile");
  const [middle = { x: 0, y: 0 }] = await page.centres(".profile-chart");
  await page.hover({ x: middle.x - 120, y: middle.y });
  await says(".profile output", /above the ground, which is at 4[0-7]\d m/);
  const [cursor = middle] = await page.centres(".map .cursor");
  await page.hover(cursor);
  await until(
    "the map to point into the profile",
    async () => !(await page.count(".map .cursor")) && page.count(".profile-chart i"),
  );

  await page.press("Export");
  await page.click("[name=format][value*=GeoJSON]");
  await page.press("Export", "dialog");
  const { features } = JSON.parse(
    String(await download(rig, ".geojson")),
  ) as GeoJSON.FeatureCollection<GeoJSON.LineString>;
  expect(
    Math.max(...features.flatMap(({ geometry }) => geometry.coordinates.map(([, , msl = 0]) => msl))),
  ).toBeGreaterThan(470 + 60);

  await page.press("Fly or schedule…");
  await page.click("[name=crew][value=simulated]");
  await page.click("[name=when][value=repeat]");
  await expectAccessible(page);
  await page.press("Post the job");
  await says(".jobs h2", /Coming/);
  const jobs = await call<Job[]>(page, "GET", "jobs");
  expect(jobs.map(({ kind, live, starts_at }) => [kind, live, new Date(starts_at ?? "").getHours()])).toEqual(
    Array(7).fill(["timed", false, 9]),
  );
});

test("the planner sees hillshade, adds a map, and carries the mission to the field in one file", async () => {
  const { page, rig } = running;
  await page.press("Plan");
  await page.waitFor(`.leaflet-hillshade-pane canvas:not([width="0"])`);
  await page.press("Settings");
  await page.press("Maps");
  await page.click("[name=kind][value=server]");
  await page.type("url", `${rig.address}{z}/{x}/{y}.png`);
  await page.type("name", "Own imagery");
  await page.type("attribution", "Our survey");
  await expectAccessible(page);
  await page.press("Add map");
  await says(".map-credit", /Our survey/);

  await page.press("Plan");
  const carried = await draft(page, ({ settings }) => settings.ground.kind === "elevation");
  await page.press("Prepare for the field");
  await page.press("Store on this computer");
  await page.press("Write a file to carry");
  const pack = await download(rig, ".artexpack");
  await openSample(page);
  await choose(running, "Open", { "job.artexpack": pack });
  expect(await draft(page, ({ name }) => name === carried.name)).toEqual(carried);
});

test("a table that could be read two ways is asked about", async () => {
  const { page } = running;
  await openSample(page);
  await choose(running, "Add from file", { "masts.csv": "47.5,8.49\n47.501,8.496\n" });
  await page.press("Continue");
  await page.waitFor("dialog .alarm");
  await page.click("[name=choice]");
  await page.press("Continue");
  await until("the answer to be taken", async () => !(await page.count("[name=choice]")));
  if (await page.count(".roles")) await page.press("Add to this mission");
  await draft(page, (mission) => JSON.stringify(mission).includes("47.501"));
});

test("two people save the same mission in the library, and both versions are kept", async () => {
  const { page } = running;
  const sample = await openSample(page);
  await page.press("Library");
  await page.press("Add the open mission");
  const { id, revision } = await until(
    "the entry",
    async () => (await call<LibraryEntry[]>(page, "GET", "missions"))[0],
  );
  await call(page, "PUT", `missions/${id}?revision=${revision}`, {
    ...sample,
    settings: { ...sample.settings, speed_m_s: 7 },
  });

  await page.press("Flight");
  await page.enter("speed_m_s", "8");
  await page.press("Library");
  await page.press("Save my changes");
  await says(".notice", /Someone else changed it/);
  await draft(page, ({ settings }) => settings.speed_m_s === 8);
  await page.press("Library");
  await until("both", async () => (await page.count(".library li")) === 2);
  await expectAccessible(page);
  await page.press("Open", "dialog");
  await draft(page, ({ settings }) => settings.speed_m_s === 7);
});

const forThree = (sample: Mission): Mission => ({
  ...sample,
  settings: { ...sample.settings, fleet: sample.settings.fleet.map((group) => ({ ...group, count: 3 })) },
});

test("the operator holds three aircraft, returns one, resumes the others and prints the report", async () => {
  const { page } = running;
  await openSample(page, forThree);
  await page.enter("speedup", "4");
  await page.press("Rehearse");
  await until("three at work", async () => (await page.each(".task progress", "e.value")).filter(Boolean).length === 3);
  await page.holding(KEYS.alt, () => page.key("h"));
  const inMode = (mode: string, count: number) =>
    until(mode, async () => (await page.texts(".aircraft-card dd")).filter((text) => text === mode).length === count);
  await inMode("Holding", 3);
  await page.press("Return", "main");
  await inMode("Holding", 2);
  await page.press("Resume all");
  await inMode("Holding", 0);
  await page.waitFor("[data-column=failed] .task");
  await page.click(".task[data-status=pending]");
  await page.waitFor(".history li");
  expect(await page.texts("dialog .orders-to-all button")).toContain("Return all");
  await page.press("Close", "dialog");

  await page.press("Cancel");
  await page.press("Cancel job", "dialog");
  await page.waitFor(".result[data-state=cancelled]");
  await until("a line for each aircraft", async () => (await page.count(".result li")) === 3);
  await expectAccessible(page);
  await page.run("window.print = () => (document.title = 'printed')");
  await page.press("Print this report");
  expect(await page.run("return document.title")).toBe("printed");

  await page.press("Tasks");
  await page.pick("status", "cancelled");
  await until(
    "only cancelled tasks",
    async () => new Set(await page.each(".tasks button", "e.dataset.status")).size === 1,
  );
  await page.pick("live", "true");
  await says(".tasks .empty", /No tasks/);
});

test("the technician sets up an aircraft and a rule, loses the aircraft, and acknowledges the alert", async () => {
  const { page, rig } = running;
  const worker = await rig.startWorker("w1");
  await page.press("Fly");
  await page.press("Set up w1");
  await page.enter("sensors", "thermal", "dialog");
  await until("the sensor", async () =>
    (await call<Worker[]>(page, "GET", "workers")).some(({ capabilities }) => capabilities.thermal),
  );

  await page.press("Settings");
  await page.press("Board rules");
  await page.enter("jobs.cool_down", "soon");
  await page.waitFor(".rules .refusal");
  await page.enter("jobs.cool_down", "90s");
  await until("the rule", async () =>
    (await call<Setting[]>(page, "GET", "settings")).some(({ value }) => value === "90s"),
  );

  await call(page, "POST", "jobs", { mission: await call(page, "GET", "sample"), crew: { kind: "any_simulators" } });
  await page.press("Fly");
  await page.waitFor(".aircraft-card[data-phase=flying]");
  worker.kill("SIGKILL");
  await page.waitFor(".aircraft-card.stale");
  await says(".alerts li", /w1/);
  await expectAccessible(page);
  await page.press("Acknowledge");
  await page.press("Confirm it is down");
  await page.press("It is down", "dialog");
  await until("calm", async () => !(await page.count(".alerts, .fleet-orders .danger")));
});

test("the technician takes the database away, reads the diagnosis, and sees it come back", async () => {
  const { page, rig } = running;
  const [cluster, hidden] = [join(rig.data, "postgres/cluster/global/pg_control"), join(rig.folder, "pg_control")];
  const database = rig.databasePid() ?? NaN;
  renameSync(cluster, hidden);
  process.kill(database, "SIGQUIT");
  await page.press("Find the cause");
  await page.waitFor(".finding.fault");
  await expectAccessible(page);

  renameSync(hidden, cluster);
  await until("the banner to go", async () => !(await page.count(".banner")));
  await until("the fault to go", async () => page.count(".health-screen:not(:has(.fault, .spin))"));
});
