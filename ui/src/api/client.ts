import { isTauri } from "@tauri-apps/api/core";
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

const parse = (bytes: Bytes): unknown => JSON.parse(new TextDecoder().decode(bytes));

function refusal(status: number, body: Bytes): RequestError {
  try {
    const { message, code } = parse(body) as Api.ApiError;
    return new RequestError(message, code);
  } catch {
    return new RequestError(t.errors.status(status), "internal");
  }
}

async function send(method: ApiRequest["method"], path: string, content?: object): Promise<Bytes> {
  const raw = content instanceof Uint8Array;
  const request: ApiRequest = {
    method,
    path: API_ROOT + path,
    contentType: raw ? "application/octet-stream" : "application/json",
    body: raw ? (content as Bytes) : content && new TextEncoder().encode(JSON.stringify(content)),
  };
  const { status, body } = await transport.send(request).catch(() => {
    throw new RequestError(t.errors.unreachable);
  });
  if (status >= 300) throw refusal(status, body);
  return body;
}

const json = async <Reply>(...request: Parameters<typeof send>) => parse(await send(...request)) as Reply;
const named = (path: string, name: string) => `${path}?name=${encodeURIComponent(name)}`;

export const api = {
  info: () => json<Api.Info>("GET", "/info"),
  sample: () => json<Api.Mission>("GET", "/sample"),
  draft: () => json<Api.Mission | null>("GET", "/draft"),
  saveDraft: (mission: Api.Mission) => json<null>("PUT", "/draft", mission),
  import: ({ name, bytes }: NamedFile) => json<Api.Imported>("POST", named("/import", name), bytes),
  storeTerrain: ({ name, bytes }: NamedFile) => json<Api.Ground>("POST", named("/terrain", name), bytes),
  plan: (mission: Api.Mission) => json<Api.Preview>("POST", "/plan", mission),
  exportMission: (mission: Api.Mission) => send("POST", "/export/mission", mission),
  exportPlan: (mission: Api.Mission, name: string) => send("POST", named("/export/plan", name), mission),
  postJob: (submission: Api.Submission) => json<Api.Posted>("POST", "/jobs", submission),
  jobMap: (id: number) => json<Api.JobMap>("GET", `/jobs/${id}/map`),
  cancelJob: (id: number) => json<null>("POST", `/jobs/${id}/cancel`),
  releaseTask: (id: number) => json<null>("POST", `/tasks/${id}/release`),
  order: (request: Api.OrderRequest) => json<Api.OrderSent>("POST", "/orders", request),
  releaseWorker: (id: string) => json<null>("POST", "/workers/release", { worker_id: id }),
  connection: () => json<Api.Connection>("GET", "/connection"),
  connect: (connection: Api.Connection) => json<null>("PUT", "/connection", connection),
  tile: (z: number, x: number, y: number) => send("GET", `/tiles/${z}/${x}/${y}`),
};
