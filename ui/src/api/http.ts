import type { Event } from "./generated";
import { API_ROOT, RETRY_MS, type NamedFile, type Transport } from "./transport";

const read = async (file: File): Promise<NamedFile> => ({
  name: file.name,
  bytes: new Uint8Array(await file.arrayBuffer()),
});

/** A browser, talking to `artex-cli serve`. */
export const http: Transport = {
  async send({ method, path, contentType, body, signal }) {
    const response = await fetch(path, {
      method,
      body,
      signal,
      headers: { "X-Artex": "1", "Content-Type": contentType },
    });
    return { status: response.status, body: new Uint8Array(await response.arrayBuffer()) };
  },

  listen(onEvent, onLost) {
    let source: EventSource | undefined;
    // A browser opens six connections to a host for all its tabs, so hidden ones give theirs up.
    function connect() {
      source?.close();
      if (document.hidden) return;
      source = new EventSource(`${API_ROOT}/events`);
      source.onmessage = (message: MessageEvent<string>) => onEvent(JSON.parse(message.data) as Event);
      // An EventSource gives up for good after some failures, so it is replaced after all of them.
      source.onerror = () => {
        source?.close();
        onLost();
        setTimeout(connect, RETRY_MS);
      };
    }
    document.addEventListener("visibilitychange", connect);
    connect();
  },

  async openFiles({ endings }) {
    const input = Object.assign(document.createElement("input"), {
      type: "file",
      hidden: true,
      multiple: true,
      accept: endings.map((ending) => `.${ending}`).join(),
    });
    document.body.append(input);
    await new Promise((resolve) => {
      input.onchange = input.oncancel = resolve;
      input.click();
    });
    input.remove();
    return Promise.all([...(input.files ?? [])].map(read));
  },

  saveFile({ name, bytes }) {
    const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    return Promise.resolve(name);
  },

  watchDrops({ hovering, dropped, failed }) {
    addEventListener("dragover", (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      hovering(true);
    });
    addEventListener("dragleave", (event) => {
      if (!event.relatedTarget) hovering(false);
    });
    addEventListener("drop", (event) => {
      hovering(false);
      const files = [...(event.dataTransfer?.files ?? [])];
      if (files.length > 0) event.preventDefault();
      Promise.all(files.map(read)).then(dropped, failed);
    });
  },
};
