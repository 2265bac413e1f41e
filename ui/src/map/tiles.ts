import L from "leaflet";
import { api } from "../api/client";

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

/** OpenStreetMap through the station's cache. A missing tile stays clear, so the graticule shows. */
export class Tiles extends L.GridLayer {
  constructor() {
    super({ maxNativeZoom: 19, maxZoom: 22, className: "tiles" });
  }

  protected override createTile({ x, y, z }: L.Coords, done: L.DoneCallback): HTMLElement {
    const tile = Object.assign(document.createElement("canvas"), { width: 0, height: 0 });
    waiting.push(async () => {
      if (!tile.isConnected) return;
      try {
        const picture = await createImageBitmap(new Blob([await api.tile(z, x, y)], { type: "image/png" }));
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
