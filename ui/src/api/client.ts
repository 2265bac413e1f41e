import { isTauri } from "@tauri-apps/api/core";
import { endingOf, type Bundle } from "../lib/bundles";
import { t } from "../messages";
import type * as Api from "./generated";
import { http } from "./http";
import { ipc } from "./ipc";
import { API_ROOT, type ApiRequest, type Bytes, type NamedFile } from "./transport";

export const transport = isTauri() ? ipc : http;

/** A request that failed. Without a code, the station never answered. */
export class RequestError extends Error {
  constructor(
    message: string,
    readonly code?: Api.ErrorCode,
  ) {
    super(message);
  }
}

export const failedWith = (error: unknown, code: Api.ErrorCode) => error instanceof RequestError && error.code === code;

const parse = (bytes: Bytes): unknown => JSON.parse(new TextDecoder().decode(bytes));

function refusal(status: number, body: Bytes): RequestError {
  try {
    const { message, code } = parse(body) as Api.ApiError;
    return new RequestError(message, code);
  } catch {
    return new RequestError(t.errors.status(status), "internal");
  }
}

/** Sends `signed-out` whenever the station turns out not to know this browser. */
export const access = new EventTarget();

async function send(method: ApiRequest["method"], path: string, content?: object, signal?: AbortSignal) {
  const raw = content instanceof Uint8Array;
  const request: ApiRequest = {
    method,
    path: API_ROOT + path,
    contentType: raw ? "application/octet-stream" : "application/json",
    body: raw ? (content as Bytes) : content && new TextEncoder().encode(JSON.stringify(content)),
    signal,
  };
  const { status, body } = await transport.send(request).catch(() => {
    throw new RequestError(t.errors.unreachable);
  });
  if (status === 401) access.dispatchEvent(new Event("signed-out"));
  if (status >= 300) throw refusal(status, body);
  return body;
}

const json = async <Reply>(...request: Parameters<typeof send>) => parse(await send(...request)) as Reply;

type Query = Record<string, string | number | boolean | null | undefined>;

function asking(path: string, query: Query): string {
  const given = Object.entries(query).filter(([, value]) => (value ?? "") !== "");
  return `${path}?${new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString()}`;
}

async function importBundle({ file, beside }: Bundle, answers: Query) {
  const parts = beside.map((part) => `${endingOf(part)}:${part.bytes.length}`).join();
  const bytes = new Uint8Array(await new Blob([file, ...beside].map(({ bytes }) => bytes)).arrayBuffer());
  return json<Api.Reading>("POST", asking("/import", { ...answers, name: file.name, beside: parts }), bytes);
}

const revisionPath = ({ id, revision }: Api.LibraryEntry) => asking(`/missions/${id}`, { revision });

/** Who is signed in. Only `artex-cli serve` has this route, so its type is not among the generated ones. */
export interface Caller {
  name: string;
  role: "viewer" | "operator";
}

interface PackRequest {
  mission: Api.Mission;
  source: string | null;
}

export const api = {
  info: () => json<Api.Info>("GET", "/info"),
  session: () => json<Caller>("GET", "/session"),
  signIn: (name: string, password: string) => send("POST", "/session", { name, password }),
  signOut: () => send("DELETE", "/session"),

  sample: () => json<Api.Mission>("GET", "/sample"),
  cameras: () => json<Api.Camera[]>("GET", "/cameras"),
  position: (text: string) => json<Api.LatLon>("GET", `/position?text=${encodeURIComponent(text)}`),
  draft: () => json<Api.Mission | null>("GET", "/draft"),
  saveDraft: (mission: Api.Mission) => send("PUT", "/draft", mission),
  import: importBundle,
  storeTerrain: ({ name, bytes }: NamedFile) => json<Api.Ground>("POST", asking("/terrain", { name }), bytes),
  plan: (mission: Api.Mission, quick: boolean, signal?: AbortSignal) =>
    json<Api.Preview>("POST", asking("/plan", { quick }), mission, signal),
  exportFormats: () => json<Api.ExportFormat[]>("GET", "/export/formats"),
  exportMission: (mission: Api.Mission) => send("POST", "/export/mission", mission),
  exportPlan: (mission: Api.Mission, name: string, answers: Query) =>
    json<Api.Exported>("POST", asking("/export/plan", { ...answers, name }), mission),

  library: () => json<Api.LibraryEntry[]>("GET", "/missions"),
  fromLibrary: (id: number) => json<Api.SavedMission>("GET", `/missions/${id}`),
  saveInLibrary: (mission: Api.Mission, over: Api.LibraryEntry | null) =>
    json<Api.LibraryEntry>(over ? "PUT" : "POST", over ? revisionPath(over) : "/missions", mission),
  removeFromLibrary: (entry: Api.LibraryEntry) => send("DELETE", revisionPath(entry)),

  postJob: (submission: Api.Submission) => json<Api.Posted>("POST", "/jobs", submission),
  jobMap: (id: number) => json<Api.JobMap>("GET", `/jobs/${id}/map`),
  changeJob: (id: number, change: "cancel" | "pause" | "resume" | "retry") => send("POST", `/jobs/${id}/${change}`),
  setPriority: (id: number, priority: number) => send("PUT", `/jobs/${id}/priority`, { priority }),
  tasks: (query: Query) => json<Api.TaskRow[]>("GET", asking("/tasks", query)),
  log: (query: Query) => json<Api.LogEntry[]>("GET", asking("/log", query)),
  releaseTask: (id: number) => send("POST", `/tasks/${id}/release`),
  acknowledge: (id: number) => send("POST", `/alerts/${id}/acknowledge`),
  order: (request: Api.OrderRequest) => json<Api.OrderSent>("POST", "/orders", request),
  releaseWorker: (id: string) => send("POST", "/workers/release", { worker_id: id }),
  setCapabilities: (id: string, changes: Api.Worker["capabilities"]) =>
    send("PUT", `/workers/${encodeURIComponent(id)}/capabilities`, changes),
  settings: () => json<Api.Setting[]>("GET", "/settings"),
  setSetting: (key: string, value: string) => send("PUT", `/settings/${key}`, { value }),

  connection: () => json<Api.Connection>("GET", "/connection"),
  connect: (connection: Api.Connection) => send("PUT", "/connection", connection),
  health: () => json<Api.Finding[]>("GET", "/health"),
  repair: (id: string) => json<Api.Finding[]>("POST", "/health/repair", { id }),

  maps: () => json<Api.MapSource[]>("GET", "/maps"),
  addMap: (source: Api.NewMapSource) => json<Api.MapSource>("POST", "/maps", source),
  removeMap: (id: string) => send("DELETE", `/maps/${encodeURIComponent(id)}`),
  tile: (id: string, tile: string) => send("GET", `/maps/${encodeURIComponent(id)}/${tile}`),
  hillshade: (ground: Query, tile: string) => send("GET", asking(`/hillshade/${tile}`, ground)),
  preparePack: (request: PackRequest) => json<Api.Prepared>("POST", "/field-pack/prepare", request),
  exportPack: (request: PackRequest) => send("POST", "/field-pack/export", request),
  importPack: ({ bytes }: NamedFile) => json<PackRequest>("POST", "/field-pack/import", bytes),
};
