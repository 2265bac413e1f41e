// Prints start-up times, frame times and memory, for the window and for Chromium. It judges nothing.
// Point ARTEX_PROGRAMS at a release build. ARTEX_BENCH_MINUTES sets how long memory is watched.

import { describe, onTestFinished, test } from "vitest";
import type { Mission } from "../../../ui/src/api/generated";
import type { Rig } from "../rig";
import { call, openSample, session } from "../scenario";
import { until } from "../wait";
import type { Page } from "../webdriver";

const FRAMES = 240;
const MINUTES = Number(process.env.ARTEX_BENCH_MINUTES ?? 1);

/** Runs `step` once a frame, knowing `frame` and what `before` declared, and describes the frames' lengths. */
async function frames(page: Page, before: string, step: string, after = ""): Promise<string> {
  const times = await page.settle<number[]>(`${before}; const times = [];
    for (let frame = 0, last = await new Promise(requestAnimationFrame); frame < ${FRAMES}; frame++) {
      ${step};
      const now = await new Promise(requestAnimationFrame);
      times.push(now - last);
      last = now;
    }
    ${after}; return times.sort((a, b) => a - b);`);
  const at = (share: number) => times[Math.floor(share * (FRAMES - 1))]?.toFixed(0) ?? "";
  return `median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms, longest ${at(1)} ms`;
}

/** Drags an element round in circles. */
const dragging = (page: Page, selector: string) =>
  frames(
    page,
    `const held = document.querySelector("${selector}"), { x, y, width, height } = held.getBoundingClientRect();
     const send = (type, frame) => held.dispatchEvent(new MouseEvent(type, { bubbles: true, buttons: 1,
       clientX: x + width / 2 + 60 * Math.sin(frame / 10), clientY: y + height / 2 + 60 - 60 * Math.cos(frame / 10) }));
     send("mousedown", 0)`,
    `send("mousemove", frame)`,
    `send("mouseup", ${FRAMES})`,
  );

function longRoute(sample: Mission): Mission {
  const vertices = Array.from({ length: 10_000 }, (_, index) => {
    const [row, step] = [Math.floor(index / 100), index % 100];
    return { lat: 52.56 + row * 0.0002, lon: 5.62 + (row % 2 ? 99 - step : step) * 0.0003 };
  });
  const role = { kind: "work", pattern: { kind: "waypoint" } } as const;
  const sites = sample.features.filter(({ role }) => role.kind === "launch_site");
  return { ...sample, features: [{ name: "", notes: "", geometry: { kind: "line", vertices }, role }, ...sites] };
}

/** Reports from 200 aircraft in circles. They are written straight to the board, so that only the page is measured. */
const REPORTS = `insert into artex.worker_status (worker_id, last_heartbeat, load_metrics, capabilities, session, live, crew, phase, telemetry)
  select 'bench-' || n, now(), '{}', '{}', '', false, 0, 'flying', jsonb_build_object(
    'lat', 52.556 + n / 20 * 0.001 + 0.0005 * sin(turn), 'lon', 5.62 + n % 20 * 0.001 + 0.0008 * cos(turn),
    'heading_deg', degrees(-turn), 'above_home_m', 60, 'speed_m_s', 10, 'battery_percent', 80, 'armed', true,
    'mode', 'mission', 'link_lost', false, 'has_fix', true)
  from generate_series(0, 199) n, lateral (select extract(second from now()) * pi() / 15 + n as turn) t
  on conflict (worker_id) do update set last_heartbeat = now(), telemetry = excluded.telemetry`;

const COPY_TASKS = `insert into artex.task_queue overriding system value
  select copy.* from artex.task_queue task, generate_series(1, 100000) n, jsonb_populate_record(task, jsonb_build_object('id', -n, 'job_id', 0, 'status', 'pending', 'attempt', null, 'offered_at', null, 'payload', '{}'::jsonb)) copy
  where task.id = 1`;

describe.each([
  ["window", (rig: Rig) => rig.openWindow()],
  ["Chromium", (rig: Rig) => rig.openChromium()],
])("%s", (where, open) => {
  const running = session(open);
  const report = (what: string, figures: string) => process.stdout.write(`${where}: ${what}: ${figures}\n`);

  test("start", async () => {
    await running.page.waitFor(".totals");
    if (where === "window") {
      await running.rig.stopStation();
      running.page = await running.rig.openWindow();
    } else await running.page.post("/refresh");
    const [loaded, usable] = await running.page.settle<[number, number]>(`
      while (!document.querySelector(".totals")) await new Promise(requestAnimationFrame);
      return [performance.timeOrigin, Date.now()];`);
    report("warm start to a drawn plan", `${(usable - (running.rig.startedAt || loaded)).toFixed(0)} ms`);
  });

  test("drag", async () => {
    const { page } = running;
    await openSample(page, longRoute);
    report("doing nothing, for comparison", await frames(page, "", ""));
    await page.click(".shape-list .use-waypoint");
    await page.press("Points");
    report("dragging one of 10,000 waypoints", await dragging(page, ".handle.vertex"));
  });

  test(
    "fleet",
    async () => {
      const { page, rig } = running;
      const mission = await openSample(page);
      await until("the job", () => call(page, "POST", "jobs", { mission, crew: { kind: "any_simulators" } }));
      const reporting = setInterval(() => rig.sql(REPORTS), 500);
      onTestFinished(() => clearInterval(reporting));
      await page.press("Fly");
      await page.waitFor(`.aircraft[aria-label^="200 "]`);
      await page.waitFor(".aircraft-card[data-phase=flying]");
      const figures = await dragging(page, ".fly-screen .leaflet-container");
      report("panning with 200 moving aircraft", figures);

      for (let minute = 0; where === "Chromium" && minute <= MINUTES; minute++) {
        if (minute > 0) await new Promise((resolve) => setTimeout(resolve, 60_000));
        await page.post("/goog/cdp/execute", { cmd: "HeapProfiler.collectGarbage", params: {} });
        const heap = await page.post<{ usedSize: number }>("/goog/cdp/execute", {
          cmd: "Runtime.getHeapUsage",
          params: {},
        });
        report(`heap after ${minute} min of flight`, `${(heap.usedSize / 2 ** 20).toFixed(1)} MiB`);
      }
    },
    (MINUTES + 10) * 60_000,
  );

  test("board", async () => {
    const { page, rig } = running;
    rig.sql(COPY_TASKS);
    await page.press("Tasks");
    const list = `const list = document.querySelector(".tasks .virtual")`;
    await until(
      "every task",
      () => page.run(`${list}; list.scrollTop = 1e9; return list.scrollHeight > 34 * 100000`),
      400_000,
    );
    report("scrolling 100,000 tasks", await frames(page, list, "list.scrollTop -= 60"));
  });
});
