import { Channel, invoke } from "@tauri-apps/api/core";
import type { Event } from "./generated";
import { RETRY_MS, type NamedFile, type Transport } from "./transport";

// A file crosses the bridge as its name, a zero byte and its content.
function unpack(packed: ArrayBuffer): NamedFile | null {
  const bytes = new Uint8Array(packed);
  const end = bytes.indexOf(0);
  return end < 0 ? null : { name: new TextDecoder().decode(bytes.subarray(0, end)), bytes: bytes.subarray(end + 1) };
}

/** The window, talking to the commands in `src-tauri`. */
export const ipc: Transport = {
  async send({ method, path, contentType, body }) {
    const headers = { "Artex-Method": method, "Artex-Path": path, "Artex-Type": contentType };
    const reply = new Uint8Array(await invoke<ArrayBuffer>("request", body ?? new Uint8Array(), { headers }));
    return { status: new DataView(reply.buffer).getUint16(0), body: reply.subarray(2) };
  },

  listen(onEvent, onLost) {
    invoke("listen", { channel: new Channel<Event>(onEvent) }).catch(() => {
      onLost();
      setTimeout(() => ipc.listen(onEvent, onLost), RETRY_MS);
    });
  },

  async openFile({ label, endings }) {
    return unpack(await invoke<ArrayBuffer>("open_file", { label, endings }));
  },

  async saveFile({ name, bytes }) {
    return invoke<string | null>("save_file", await new Blob([name, "\0", bytes]).arrayBuffer());
  },

  watchDrops({ hovering, dropped, failed }) {
    const channel = new Channel<boolean | string | ArrayBuffer>((message) => {
      if (typeof message === "boolean") hovering(message);
      else if (typeof message === "string") failed(message);
      else {
        const file = unpack(message);
        if (file) dropped(file);
      }
    });
    invoke("watch_drops", { channel }).catch(failed);
  },
};
