import type { Event } from "./generated";

export type Bytes = Uint8Array<ArrayBuffer>;

export interface NamedFile {
  name: string;
  bytes: Bytes;
}

export interface FileKind {
  label: string;
  endings: string[];
}

export interface ApiRequest {
  method: "GET" | "POST" | "PUT" | "DELETE";
  /** From the root, with its query. */
  path: string;
  contentType: string;
  body?: Bytes;
  /** Gives the request up, where the transport can. */
  signal?: AbortSignal;
}

export interface DropListener {
  hovering: (over: boolean) => void;
  dropped: (files: NamedFile[]) => void;
  failed: (error: unknown) => void;
}

/** All that differs between the window and a browser. */
export interface Transport {
  send(request: ApiRequest): Promise<{ status: number; body: Bytes }>;
  /** Listens for as long as the page lives, and reconnects by itself. */
  listen(onEvent: (event: Event) => void, onLost: () => void): void;
  /** None if the user backs out. */
  openFiles(kind: FileKind): Promise<NamedFile[]>;
  /** The path of a map file, which is too large to send. Only the window can ask; null if the user backs out. */
  pickMapFile?: (label: string) => Promise<string | null>;
  /** The name that it was saved under, or null if the user backs out. */
  saveFile(file: NamedFile): Promise<string | null>;
  /** Files that are dropped and, in the window, those that it was started with. */
  watchDrops(listener: DropListener): void;
}

export const API_ROOT = "/api/v1";
export const RETRY_MS = 1000;
