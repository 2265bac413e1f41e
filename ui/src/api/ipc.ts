import { Channel, invoke } from "@tauri-apps/api/core";
import type { Event } from "./generated";
import { RETRY_MS, type NamedFile, type Transport } from "./transport";

// Each file crosses the bridge as its name, a zero byte, its length in four big-endian bytes, and its content.
function unpack(packed: ArrayBuffer): NamedFile[] {
  const [bytes, view] = [new Uint8Array(packed), new DataView(packed)];
  const files = [];
  for (let start = 0; start < bytes.length;) {
    const zero = bytes.indexOf(0, start);
    const name = new TextDecoder().decode(bytes.subarray(start, zero));
    start = zero + 5 + view.getUint32(zero + 1);
    files.push({ name, bytes: bytes.subarray(zero + 5, start) });
  }
  return files;
}

/** The window, talking to the commands in `src-tauri`. */
export const ipc: Transport = {
  async send({ method, path, contentType, body }) {
    const headers = { "Artex-Method": method, "Artex-Path": path, "Artex-Type": contentType };
    const reply = await invoke<ArrayBuffer>("request", body ?? new Uint8Array(), { headers });
    return { status: new DataView(reply).getUint16(0), body: new Uint8Array(reply, 2) };
  },

  listen(onEvent, onLost) {
    invoke("listen", { channel: new Channel<Event>(onEvent) }).catch(() => {
      onLost();
      setTimeout(() => ipc.listen(onEvent, onLost), RETRY_MS);
    });
  },

  async openFiles({ label, endings }) {
    return unpack(await invoke<ArrayBuffer>("open_files", { label, endings }));
  },

  pickMapFile: (label) => invoke<string | null>("pick_map_file", { label }),

  async saveFile({ name, bytes }) {
    return invoke<string | null>("save_file", await new Blob([name, "\0", bytes]).arrayBuffer());
  },

  watchDrops({ hovering, dropped, failed }) {
    const channel = new Channel<boolean | string | ArrayBuffer>((message) => {
      if (typeof message === "boolean") hovering(message);
      else if (typeof message === "string") failed(message);
      else dropped(unpack(message));
    });
    invoke("watch_drops", { channel }).catch(failed);
  },
};
