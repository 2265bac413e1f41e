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
  method: "GET" | "POST" | "PUT";
  /** From the root, with its query. */
  path: string;
  contentType: string;
  body?: Bytes;
}

export interface DropListener {
  hovering: (over: boolean) => void;
  dropped: (file: NamedFile) => void;
  failed: (error: unknown) => void;
}

/** All that differs between the window and a browser. */
export interface Transport {
  send(request: ApiRequest): Promise<{ status: number; body: Bytes }>;
  /** Listens for as long as the page lives, and reconnects by itself. */
  listen(onEvent: (event: Event) => void, onLost: () => void): void;
  /** Null if the user backs out. */
  openFile(kind: FileKind): Promise<NamedFile | null>;
  /** The name that it was saved under, or null if the user backs out. */
  saveFile(file: NamedFile): Promise<string | null>;
  watchDrops(listener: DropListener): void;
}

export const API_ROOT = "/api/v1";
export const RETRY_MS = 1000;
