import { execFileSync, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, mkdirSync, mkdtempSync, openSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import type { Readable } from "node:stream";
import { until } from "./wait";
import { Page } from "./webdriver";

export const ROOT = resolve(import.meta.dirname, "../..");
export const TARGET = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target");

/** `ARTEX_PROGRAMS` names another folder to take the programs from, such as that of a release build. */
function built(name: string): string {
  const path = join(process.env.ARTEX_PROGRAMS ?? join(TARGET, "debug"), name);
  if (!existsSync(path)) throw new Error(`${path} is missing: run \`cargo build --workspace\` first`);
  return path;
}

function onPath(...names: string[]): string {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const found = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!found) throw new Error(`${names.join(" or ")} is not on PATH`);
  return found;
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Whether there was a process, or for a negative id a group, to take the signal. */
function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}

/** A process that has ended but has not been collected by its parent counts as gone. */
function isRunning(pid: number): boolean {
  const stat = `/proc/${pid}/stat`;
  return signal(pid, 0) && !(existsSync(stat) && readFileSync(stat, "utf8").includes(") Z "));
}

async function stop(pid: number, name: NodeJS.Signals) {
  if (isRunning(pid)) signal(pid, name);
  await until(`process ${pid} to end`, () => !isRunning(pid), 60_000);
}

/** A scratch folder, and the real programs that one test file runs in it. */
export class Rig {
  readonly folder = mkdtempSync(join(tmpdir(), "artex-ui-"));
  readonly downloads = join(this.folder, "downloads");
  readonly data = join(this.folder, "data");
  private readonly log = join(this.folder, "output.log");
  private readonly env: NodeJS.ProcessEnv = {
    ...process.env,
    ARTEX_DATA_DIR: this.data,
    ARTEX_DATABASE_URL: undefined,
    ARTEX_OFFLINE: "1",
    LANGUAGE: "en",
    LC_ALL: "C.UTF-8",
  };
  private readonly children: ChildProcess[] = [];
  address = "";
  /** When the window was last asked to start. */
  startedAt = 0;
  private stationPid: number | undefined;
  private page: Page | undefined;

  constructor() {
    // Under root, PostgreSQL runs as another user, who must be able to reach its folder.
    chmodSync(this.folder, 0o755);
    mkdirSync(this.downloads);
  }

  /** Each program leads its own process group, so that whatever it starts can be ended with it. */
  private async start(program: string, args: string[], env: NodeJS.ProcessEnv = {}): Promise<ChildProcess> {
    const log = openSync(this.log, "a");
    const child = spawn(program, args, {
      env: { ...this.env, ...env },
      detached: true,
      stdio: ["ignore", log, log, "pipe"],
    });
    this.children.push(child);
    await once(child, "spawn");
    return child;
  }

  /** Starts `artex-cli serve`, and gives back its address. */
  async serve(address?: string): Promise<string> {
    const listen = address ? new URL(address).host : `127.0.0.1:${await freePort()}`;
    this.stationPid = (await this.start(built("artex-cli"), ["serve", "--listen", listen])).pid;
    await until("the station to listen", async () => (await fetch(`http://${listen}/`)).ok);
    return `http://${listen}/`;
  }

  /** Runs `artex-cli` on this rig's board, and gives back what it printed. */
  cli(args: string[], input?: string): string {
    return execFileSync(built("artex-cli"), args, { env: this.env, input, encoding: "utf8" });
  }

  /** Starts a simulated aircraft at the sample's launch site. */
  startWorker(id: string): Promise<ChildProcess> {
    return this.start(built("artex-cli"), ["worker", "--id", id, "--sim", "--home", "52.5583203,5.631"]);
  }

  /** Runs SQL on the private server. */
  sql(statement: string): string {
    const read = (name: string) => readFileSync(join(this.data, name), "utf8");
    const port = read("postgres/cluster/postmaster.pid").split("\n")[3] ?? "";
    const env = { ...this.env, PGPASSWORD: read("postgres.password").trim() };
    return execFileSync("psql", ["-AtXqc", statement, `postgres://artex@127.0.0.1:${port}/postgres`], {
      env,
      encoding: "utf8",
    });
  }

  /** Starts `artex-cli serve` and a browser that is signed in to it. */
  async openChromium(): Promise<Page> {
    this.address = await this.serve();
    const port = await freePort();
    await this.start(onPath("chromedriver"), [`--port=${port}`], { TMPDIR: this.folder });
    const args = ["--headless", "--disable-gpu", "--disable-quic", "--disable-dev-shm-usage", "--no-first-run"];
    args.push("--disable-background-networking", "--disable-component-update", "--disable-sync", "--accept-lang=en");
    if (process.getuid?.() === 0) args.push("--no-sandbox");
    this.page = await Page.open(port, {
      "goog:loggingPrefs": { browser: "SEVERE" },
      "goog:chromeOptions": {
        binary: onPath("chromium", "chromium-browser", "google-chrome"),
        args,
        prefs: { "download.default_directory": this.downloads },
      },
    });
    const params = { width: 1366, height: 768, deviceScaleFactor: 1, mobile: false };
    await this.page.post("/goog/cdp/execute", { cmd: "Emulation.setDeviceMetricsOverride", params });
    await this.page.post("/url", { url: this.cli(["access", "link", "--url", this.address]).trim() });
    return this.page;
  }

  /** Starts the real `artex` on a display of its own, with files on its command line. */
  async openWindow(...files: string[]): Promise<Page> {
    const xvfb = await this.start(onPath("Xvfb"), [
      "-displayfd",
      "3",
      "-screen",
      "0",
      "1366x768x24",
      "-nolisten",
      "tcp",
    ]);
    const [display] = (await once(xvfb.stdio[3] as Readable, "data")) as [Buffer];
    const port = await freePort();
    await this.start(onPath("WebKitWebDriver"), [`--port=${port}`], {
      DISPLAY: `:${display.toString().trim()}`,
      GDK_BACKEND: "x11",
      TAURI_WEBVIEW_AUTOMATION: "true",
      // On the user's session bus, the app would hand over to an ARTEX that is already open.
      DBUS_SESSION_BUS_ADDRESS: "disabled:",
    });
    // The driver does not say which process it started, so a shell notes its id and becomes the app.
    const pidFile = join(this.folder, "artex.pid");
    const args = ["-c", 'echo $$ > "$0" && exec "$@"', pidFile, built("artex"), ...files];
    this.startedAt = Date.now();
    this.page = await Page.open(port, { "webkitgtk:browserOptions": { binary: "/bin/sh", args } });
    this.stationPid = Number(readFileSync(pidFile, "utf8"));
    return this.page;
  }

  /** The private PostgreSQL's process, if it is running. */
  databasePid(): number | undefined {
    const files = existsSync(this.data) ? readdirSync(this.data, { recursive: true, encoding: "utf8" }) : [];
    const file = files.find((path) => path.endsWith("postmaster.pid"));
    const pid = file && parseInt(readFileSync(join(this.data, file), "utf8"));
    return pid && isRunning(pid) ? pid : undefined;
  }

  async stopStation() {
    if (this.stationPid) await stop(this.stationPid, "SIGTERM");
    this.stationPid = undefined;
  }

  output = () => readFileSync(this.log, "utf8");

  async close() {
    try {
      await this.stopStation();
    } finally {
      // The session is already over if the app has quit.
      await this.page?.close().catch(() => undefined);
      for (const { pid } of this.children.reverse()) {
        if (!pid) continue;
        await stop(pid, "SIGTERM").catch(console.error);
        signal(-pid, "SIGKILL");
      }
      const database = this.databasePid();
      if (database) await stop(database, "SIGQUIT");
      rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
    }
  }
}
