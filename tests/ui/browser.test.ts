import { expect, test } from "vitest";
import type { JobMap, Mission } from "../../ui/src/api/generated";
import {
  call,
  choose,
  download,
  draft,
  expectAccessible,
  onMap,
  openSample,
  planFigures,
  rehearseTheSample,
  session,
} from "./scenario";
import { until } from "./wait";
import { KEYS } from "./webdriver";

const running = session((rig) => rig.openChromium());

const shapeNames = () => running.page.texts(".shape-list .clip");

test("the browser reshapes and rehearses the sample", () => rehearseTheSample(running.page));

test("a beginner gets from an empty mission to a plan by the offered cures", async () => {
  const { page } = running;
  await openSample(page);
  await page.press("New");
  await page.press("Draw a field");
  for (const [x, y] of [
    [-100, -60],
    [100, -60],
    [100, 80],
    [-100, 80],
    [-100, -60],
  ] as const) {
    await page.clickAt(await onMap(page, x, y));
  }
  await page.press("Place the launch site");
  await page.clickAt(await onMap(page, -140, 120));
  await page.press("The ground is flat");

  await planFigures(page);
  expect(await shapeNames()).toEqual(["Field 1", "Launch site 1"]);
  const { features } = await draft(page, ({ settings }) => settings.ground.kind === "flat");
  expect(features[0]?.geometry).toHaveProperty("outer.length", 4);
});

test("a vertex is inserted, deleted and brought back, and its field keeps its hole", async () => {
  const { page } = running;
  const { features } = await openSample(page);
  const index = features.findIndex(({ geometry }) => geometry.kind === "polygon" && geometry.holes.length > 0);
  const corners = ({ features }: Mission) => {
    const geometry = features[index]?.geometry;
    return geometry?.kind === "polygon" ? [geometry.outer, ...geometry.holes].map((ring) => ring.length) : [];
  };
  const [outer = 0, ...holes] = corners(await call<Mission>(page, "GET", "sample"));
  await page.click(`.shape-list li:nth-child(${index + 1}) button`);
  await page.waitFor(".handle.middle");
  const [middle = { x: 0, y: 0 }] = await page.centres(".handle.middle");
  await page.drag(middle, { x: 12, y: 12 });
  const grown = await draft(page, (mission) => corners(mission)[0] === outer + 1);
  expect(corners(grown)).toEqual([outer + 1, ...holes]);

  await page.press("Delete points");
  expect((await draft(page, (mission) => corners(mission)[0] === outer)).features).toEqual(features);
  await page.press("Undo (Ctrl+Z)");
  await draft(page, (mission) => corners(mission)[0] === outer + 1);
});

test("a broken file names its line and leaves the mission alone", async () => {
  const { page } = running;
  await openSample(page);
  const before = [await shapeNames(), await planFigures(page)];
  const broken = "<kml>\n<Placemark>\n<LineString>\n<coordinates>8.5,47.2 8.6,47.3</LineString>\n</Placemark>\n</kml>";
  await choose(running, "Open", { "broken.kml": broken });

  await page.waitFor(".notice.error");
  expect((await page.texts(".notice.error")).join()).toMatch(/broken\.kml.*line 4/is);
  expect([await shapeNames(), await planFigures(page)]).toEqual(before);
});

test("a saved mission reopens without loss, and replacing one is asked about and undone", async () => {
  const { page } = running;
  await openSample(page);
  await page.enter("mission", "Round trip");
  await page.click(".shape-list .use-scan");
  await page.enter("direction_deg", "12,5");
  await page.press("Flight");
  await page.enter("speed_m_s", "9.25");
  const edited = await draft(page, ({ settings }) => settings.speed_m_s === 9.25);
  expect(edited.features.map(({ role }) => role)).toContainEqual({
    kind: "work",
    pattern: { kind: "scan", direction_deg: 12.5, cross_hatch: false, overshoot_m: 0, holes: null },
  });

  await page.press("New");
  await page.press("Replace", "dialog");
  await draft(page, ({ features }) => features.length === 0);
  await page.press("Undo (Ctrl+Z)");
  expect(await draft(page, ({ features }) => features.length > 0)).toEqual(edited);

  await page.press("Save");
  const file = await download(running.rig, "Round trip.kml");
  await page.press("New");
  await draft(page, ({ features }) => features.length === 0);
  await choose(running, "Open", { "saved.kml": file });
  expect(await draft(page, ({ features }) => features.length > 0)).toEqual(edited);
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
  await openSample(page);
  await choose(running, "Open", {
    "markup.geojson": JSON.stringify({ type: "Feature", properties: { name, description: name }, geometry }),
  });
  await until("the shape", async () => (await shapeNames()).includes(name));

  await page.clickAt(await onMap(page, 0, 0));
  await page.waitFor(".leaflet-tooltip");
  expect(await page.texts(".leaflet-tooltip")).toEqual([name]);
  expect(await page.each("[name=shape]", "e.value")).toEqual([name]);
  expect(await page.count(".injected")).toBe(0);
});

test("Rehearse posts what is on screen, or nothing", async () => {
  const { page } = running;
  const sample = await openSample(page);
  await page.press("Flight");
  await page.type("speed_m_s", "1,200");
  await page.press("Rehearse");
  expect(await page.each("[name=speed_m_s]:focus", "e.ariaInvalid")).toEqual(["true"]);
  expect(await page.count(".fly-screen, .launch [aria-busy=true]")).toBe(0);

  await page.type("speed_m_s", "8,5");
  await page.press("Rehearse");
  await page.press("Cancel");
  const [job = ""] = await page.each<string>(".job[aria-current=true]", "e.dataset.job");
  const { mission } = await call<JobMap>(page, "GET", `jobs/${job}/map`);
  expect(mission).toEqual({ ...sample, settings: { ...sample.settings, speed_m_s: 8.5 } });
  await page.press("Cancel job", "dialog");
  await page.waitFor(".result[data-state=cancelled]");
});

test("zones, an orbit and a hole are drawn, snapped and measured", async () => {
  const { page } = running;
  await openSample(page, (sample) => ({ ...sample, features: sample.features.slice(0, 1) }));
  const draw = async (key: string, ...places: [number, number][]) => {
    await page.key(key);
    for (const [x, y] of places) await page.clickAt(await onMap(page, x, y));
  };
  await page.click(".shape-list .use-scan");
  const [corner = { x: 0, y: 0 }] = await page.centres(".handle.vertex");
  await draw("z", [300, 0], [340, 0]);
  await draw("o", [-320, 0], [-320, 30]);
  await draw("b", [300, 120], [300, 120]);
  await draw("h", [0, 40], [50, 40], [50, 90], [0, 40]);
  await page.key("l");
  await page.clickAt({ x: corner.x + 4, y: corner.y + 3 });

  const [field, circle, orbit, mast, site] = (await draft(page, ({ features }) => features.length === 5)).features;
  expect(field?.geometry).toHaveProperty("holes.0.length", 3);
  expect(field?.geometry).toHaveProperty("outer.0", site?.geometry.kind === "point" && site.geometry.at);
  expect([orbit?.role, mast]).toMatchObject([
    { pattern: { kind: "orbit" } },
    { geometry: { kind: "point" }, role: { kind: "obstacle" } },
  ]);
  await draw("m", [300, -60], [340, -60]);
  const [reading = ""] = await page.texts(".drawing-bar output");
  expect(Math.abs(parseInt(reading) - (circle?.role.kind === "no_fly" ? circle.role.radius_m : 0))).toBeLessThan(2);
  expect(reading).toContain("90°");
});

test("a route is made from the keyboard, and its table shares a selection with the map, in feet", async () => {
  const { page } = running;
  await openSample(page, (sample) => ({ ...sample, features: [] }), { units: "imperial" });
  await page.key("r");
  for (const [index, place] of ["52.56, 5.62", "52.561, 5.621", "52°33'36\"N 5°37'19.2\"E"].entries()) {
    await page.enter("go-to", place);
    await until("the point", async () => (await page.count(".sketch.dot")) === index + 1);
  }
  await page.key(KEYS.enter);
  await page.press("Points");
  await page.press("Show everything");
  await page.enter("height", "200", ".points li:nth-child(1)");
  expect(await page.texts(".handle.picked")).toEqual(["1"]);

  const [, second = { x: 0, y: 0 }, third = second] = (await page.centres(".handle.vertex")).sort((a, b) => a.x - b.x);
  await page.holding(KEYS.shift, () =>
    page.drag({ x: second.x - 30, y: third.y + 20 }, { x: third.x - second.x + 60, y: second.y - third.y - 32 }),
  );
  await until("the box", async () => (await page.texts(".points [aria-pressed=true]")).join() === "2,3");
  await page.enter("speed", "10", ".details");
  await page.pick("add-action", "photo");
  await expectAccessible(page);

  const waypoint = { speed_m_s: 4.4704, actions: [{ kind: "photo" }] };
  const { features } = await draft(page, (mission) => JSON.stringify(mission).includes('"photo"'));
  expect(features[0]?.geometry).toMatchObject({
    vertices: [
      { height: { metres: 60.96, above: "ground" } },
      { waypoint },
      { lon: expect.closeTo(5.622, 9) as number, waypoint },
    ],
  });
  await page.enter("vertex", "north of here", ".points li:nth-child(1)");
  await page.waitFor(".points .refusal");
  await page.key(KEYS.escape);
});

test("every screen and dialog is accessible, in Chinese and dark too", async () => {
  const { page } = running;
  for (const preferences of [{ language: "zh", theme: "dark" }, {}]) {
    await openSample(page, undefined, preferences);
    expect(await page.texts(".header [aria-current=true]")).toEqual([preferences.language ? "规划" : "Plan"]);
    await page.click(".shape-list .use-scan");
    for (const tab of [
      ".side .tabs > :nth-child(2)",
      ".side .tabs > :nth-child(3)",
      ...[2, 3, 5].map((n) => `.header .tabs > :nth-child(${n})`),
    ]) {
      await expectAccessible(page);
      await page.click(tab);
    }
    await expectAccessible(page);
  }
});

test("a viewer signs in, and can look but not act", async () => {
  const { page, rig } = running;
  rig.cli(["access", "add-person", "vera", "--role", "viewer"], "a long enough password\n");
  rig.cli(["access", "add-person", "otto", "--role", "operator"], "another long password\n");
  const signIn = async (name: string, password: string) => {
    await page.type("name", name);
    await page.enter("password", password);
  };
  await call(page, "DELETE", "session");
  await page.post("/refresh");
  await signIn("vera", "not her password");
  await page.waitFor(".sign-in .alarm");
  await expectAccessible(page);
  await signIn("vera", "a long enough password");
  await planFigures(page);
  expect(await page.each(".launch .button", "e.ariaDisabled")).toEqual(["true", "true"]);

  await page.press("Settings");
  await page.press("Sign out vera");
  await signIn("otto", "another long password");
  await page.waitFor(".launch [aria-disabled=false]");
});

test("no script failed and the content security policy blocked nothing", async () => {
  const entries = await running.page.post<{ source: string }[]>("/se/log", { type: "browser" });
  expect(entries.filter(({ source }) => source !== "network")).toEqual([]);
});

test("a lost station shows a banner, and the page mends itself", async () => {
  const { page, rig } = running;
  await openSample(page);
  await rig.stopStation();
  expect(rig.databasePid()).toBeUndefined();
  await page.waitFor(".banner");
  await page.enter("mission", "Typed meanwhile");

  await rig.serve(rig.address);
  await until("the banner to go", async () => (await page.count(".banner")) === 0);
  await planFigures(page);
  await draft(page, ({ name }) => name === "Typed meanwhile");
});
