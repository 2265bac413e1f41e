import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { JobMap, Mission } from "../../ui/src/api/generated";
import { planFigures, rehearseTheSample, session } from "./scenario";
import { until } from "./wait";
import { KEYS, type Point } from "./webdriver";

let address = "";
const running = session(async (rig) => rig.openChromium((address = await rig.serve())));

const get = async <T>(path: string) => (await (await fetch(`${address}api/v1/${path}`)).json()) as T;
const shapeNames = () => running.page.texts(".shape-list .clip");

/** The autosaved mission, once it is as expected. */
const draft = (holds: (mission: Mission) => boolean) =>
  until("the draft", async () => {
    const mission = await get<Mission | null>("draft");
    return mission && holds(mission) ? mission : null;
  });

/** Starts each test from the sample, whatever the one before it left behind. */
async function openSample(): Promise<Mission> {
  const sample = await get<Mission>("sample");
  await running.page.post("/url", { url: "about:blank" });
  const headers = { "X-Artex": "1", "Content-Type": "application/json" };
  await fetch(`${address}api/v1/draft`, { method: "PUT", headers, body: JSON.stringify(sample) });
  await running.page.post("/url", { url: address });
  await planFigures(running.page);
  return sample;
}

async function choose(button: string, name: string, content: string | Buffer) {
  const path = join(running.rig.folder, name);
  writeFileSync(path, content);
  // Headless Chromium would dismiss its chooser at once.
  await running.page.run("HTMLInputElement.prototype.click = () => {}");
  await running.page.press(button);
  await running.page.sendKeys("input[type=file]", path);
}

async function save(name: string): Promise<Buffer> {
  const path = join(running.rig.downloads, name);
  await running.page.press("Save as KML");
  await until(name, () => existsSync(path) && readFileSync(path).length > 0);
  const content = readFileSync(path);
  rmSync(path);
  return content;
}

async function onMap(x: number, y: number): Promise<Point> {
  const [centre = { x: 0, y: 0 }] = await running.page.centres(".plan-screen .map");
  return { x: centre.x + x, y: centre.y + y };
}

test("the browser reshapes and rehearses the sample", () => rehearseTheSample(running.page));

test("a beginner gets from an empty mission to a plan by the offered cures", async () => {
  const { page } = running;
  await openSample();
  await page.press("New");
  await page.press("Draw a field");
  for (const [x, y] of [
    [-100, -60],
    [100, -60],
    [100, 80],
    [-100, 80],
    [-100, -60],
  ] as const) {
    await page.clickAt(await onMap(x, y));
  }
  await page.press("Place the launch site");
  await page.clickAt(await onMap(-140, 120));
  await page.press("The ground is flat");

  await planFigures(page);
  expect(await shapeNames()).toEqual(["Field 1", "Launch site 1"]);
  const { features } = await draft(({ settings }) => settings.ground.kind === "flat");
  expect(features[0]?.geometry).toHaveProperty("outer.length", 4);
});

test("a vertex is inserted, deleted and brought back, and its field keeps its hole", async () => {
  const { page } = running;
  const { features } = await openSample();
  const index = features.findIndex(({ geometry }) => geometry.kind === "polygon" && geometry.holes.length > 0);
  const corners = ({ features }: Mission) => {
    const geometry = features[index]?.geometry;
    return geometry?.kind === "polygon" ? [geometry.outer, ...geometry.holes].map((ring) => ring.length) : [];
  };
  const [outer = 0, ...holes] = corners(await get<Mission>("sample"));
  await page.click(`.shape-list li:nth-child(${index + 1}) button`);
  await page.waitFor(".handle.middle");
  const [middle = { x: 0, y: 0 }] = await page.centres(".handle.middle");
  await page.drag(middle, { x: 12, y: 12 });
  const grown = await draft((mission) => corners(mission)[0] === outer + 1);
  expect(corners(grown)).toEqual([outer + 1, ...holes]);

  await page.press("Delete this point");
  expect((await draft((mission) => corners(mission)[0] === outer)).features).toEqual(features);
  await page.press("Undo (Ctrl+Z)");
  await draft((mission) => corners(mission)[0] === outer + 1);
});

test("a broken file names its line and leaves the mission alone", async () => {
  const { page } = running;
  await openSample();
  const before = [await shapeNames(), await planFigures(page)];
  const broken = "<kml>\n<Placemark>\n<LineString>\n<coordinates>8.5,47.2 8.6,47.3</LineString>\n</Placemark>\n</kml>";
  await choose("Open", "broken.kml", broken);

  await page.waitFor(".notice.error");
  expect((await page.texts(".notice.error")).join()).toMatch(/broken\.kml.*line 4/is);
  expect([await shapeNames(), await planFigures(page)]).toEqual(before);
});

test("a saved mission reopens without loss, and replacing one is asked about and undone", async () => {
  const { page } = running;
  await openSample();
  await page.type("mission", `Round trip${KEYS.enter}`);
  await page.click(".shape-list .use-scan");
  await page.type("direction", `12,5${KEYS.enter}`);
  await page.press("Settings");
  await page.type("speed_m_s", `9.25${KEYS.enter}`);
  const edited = await draft(({ settings }) => settings.speed_m_s === 9.25);
  expect(edited.features.map(({ role }) => role)).toContainEqual({
    kind: "work",
    pattern: { kind: "scan", direction_deg: 12.5, cross_hatch: false, overshoot_m: 0, holes: null },
  });

  await page.press("New");
  await page.press("Replace", "dialog");
  await draft(({ features }) => features.length === 0);
  await page.press("Undo (Ctrl+Z)");
  expect(await draft(({ features }) => features.length > 0)).toEqual(edited);

  const file = await save("Round trip.kml");
  await page.press("New");
  await draft(({ features }) => features.length === 0);
  await choose("Open", "saved.kml", file);
  expect(await draft(({ features }) => features.length > 0)).toEqual(edited);
});

test("markup in names stays text", async () => {
  const { page } = running;
  const name = '<img src=x class="injected"><b class="injected">Mast</b>';
  const geometry = {
    type: "Polygon",
    coordinates: [
      [
        [8.5, 47.2],
        [8.503, 47.2],
        [8.503, 47.202],
        [8.5, 47.202],
        [8.5, 47.2],
      ],
    ],
  };
  await openSample();
  await choose(
    "Open",
    "markup.geojson",
    JSON.stringify({ type: "Feature", properties: { name, description: name }, geometry }),
  );
  await until("the shape", async () => (await shapeNames()).includes(name));

  await page.clickAt(await onMap(0, 0));
  await page.waitFor(".leaflet-tooltip");
  expect(await page.texts(".leaflet-tooltip")).toEqual([name]);
  expect(await page.each("[name=shape]", "e.value")).toEqual([name]);
  expect(await page.count(".injected")).toBe(0);
});

test("Rehearse posts what is on screen, or nothing", async () => {
  const { page } = running;
  const sample = await openSample();
  await page.press("Settings");
  await page.type("speed_m_s", "1,200");
  await page.press("Rehearse");
  expect(await page.each("[name=speed_m_s]:focus", "e.ariaInvalid")).toEqual(["true"]);
  expect(await page.count(".fly-screen, .rehearse [aria-busy=true]")).toBe(0);

  await page.type("speed_m_s", "8,5");
  await page.press("Rehearse");
  await page.press("Cancel job");
  const [stamp = ""] = await page.texts(".job[aria-current=true] small");
  const { mission } = await get<JobMap>(`jobs/${/\d+/.exec(stamp)?.[0] ?? ""}/map`);
  expect(mission).toEqual({ ...sample, settings: { ...sample.settings, speed_m_s: 8.5 } });
  await page.press("Cancel job", "dialog");
  await page.waitFor(".result[data-state=cancelled]");
});

test("no script failed and the content security policy blocked nothing", async () => {
  const entries = await running.page.post<{ source: string }[]>("/se/log", { type: "browser" });
  expect(entries.filter(({ source }) => source !== "network")).toEqual([]);
});

test("a lost station shows a banner, and the page mends itself", async () => {
  const { page, rig } = running;
  await openSample();
  await rig.stopStation();
  expect(rig.databasePid()).toBeUndefined();
  await page.waitFor(".banner");
  await page.type("mission", `Typed meanwhile${KEYS.enter}`);

  await rig.serve(address);
  await until("the banner to go", async () => (await page.count(".banner")) === 0);
  await planFigures(page);
  await draft(({ name }) => name === "Typed meanwhile");
});
