import L from "leaflet";
import { api } from "../api/client";
import type { Ground, MapSource } from "../api/generated";
import type { Bytes } from "../api/transport";

// A browser opens six connections to a host. Slow tiles must never leave an order waiting for one.
const AT_ONCE = 3;

const waiting: (() => Promise<void>)[] = [];
let running = 0;

function runWaiting() {
  const next = running < AT_ONCE && waiting.shift();
  if (!next) return;
  running++;
  void next().finally(() => {
    running--;
    runWaiting();
  });
}

/** Pictures that come through the station. A missing one stays clear, so what lies under it shows. */
class Tiles extends L.GridLayer {
  constructor(
    private readonly fetch: (tile: string) => Promise<Bytes>,
    options: L.GridLayerOptions,
  ) {
    super({ maxZoom: 22, ...options });
  }

  protected override createTile({ x, y, z }: L.Coords, done: L.DoneCallback): HTMLElement {
    const tile = Object.assign(document.createElement("canvas"), { width: 0, height: 0 });
    waiting.push(async () => {
      if (!tile.isConnected) return;
      try {
        const picture = await createImageBitmap(new Blob([await this.fetch(`${z}/${x}/${y}`)]));
        Object.assign(tile, { width: picture.width, height: picture.height });
        tile.getContext("2d")?.drawImage(picture, 0, 0);
        picture.close();
      } catch {
        // Offline and not cached is the usual case in the field.
      }
      done(undefined, tile);
    });
    setTimeout(runWaiting);
    return tile;
  }
}

export function sourceLayer(_: unknown, { id, kind, min_zoom, max_zoom }: MapSource): L.Layer {
  // Only a drawn map may have its colours calmed or turned for the dark theme. Imagery must stay as it is.
  const className = kind === "openstreetmap" ? "drawn-map" : "";
  return new Tiles((tile) => api.tile(id, tile), { minZoom: min_zoom, maxNativeZoom: max_zoom, className });
}

export function hillshadeLayer(_: unknown, { name, digest }: Ground & { kind: "elevation" }): L.Layer {
  return new Tiles((tile) => api.hillshade({ name, digest }, tile), { pane: "hillshade", maxNativeZoom: 16 });
}
