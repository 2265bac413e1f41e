import L from "leaflet";
import { themed, useLook } from "../state/look";
import type { Shore } from "./shores";

const TILE_PX = 256;

/** Nearer than this the coastline is too coarse to be believed: it would put a harbour's launch site in the sea. */
const DEEPEST_ZOOM = 9;

function paint(context: CanvasRenderingContext2D, shores: Shore[], { x, y, z }: L.Coords) {
  const tiles = 2 ** z;
  context.fillStyle = themed("sea");
  context.fillRect(0, 0, TILE_PX, TILE_PX);
  context.fillStyle = themed("land");
  context.strokeStyle = themed("coast");
  // A shore that crosses the 180th meridian reaches into the copies of the world on either side.
  for (const left of [x - tiles, x, x + tiles]) {
    const tile = L.bounds([left / tiles, y / tiles], [(left + 1) / tiles, (y + 1) / tiles]);
    context.beginPath();
    for (const { points } of shores.filter(({ bounds }) => bounds.intersects(tile))) {
      const pixels = points.map((point) =>
        L.point((point.x * tiles - left) * TILE_PX, (point.y * tiles - y) * TILE_PX),
      );
      const seen = L.PolyUtil.clipPolygon(pixels, L.bounds([-4, -4], [TILE_PX + 4, TILE_PX + 4]));
      seen.forEach((pixel, index) =>
        index === 0 ? context.moveTo(pixel.x, pixel.y) : context.lineTo(pixel.x, pixel.y),
      );
      context.closePath();
    }
    context.fill("evenodd");
    context.stroke();
  }
}

/** Land and sea from Natural Earth, which ships with the program. It is read only when first seen. */
export class Coasts extends L.GridLayer {
  constructor() {
    super({ pane: "coasts", maxZoom: DEEPEST_ZOOM });
    this.on("add", () =>
      this.once(
        "remove",
        useLook.subscribe(() => this.redraw()),
      ),
    );
  }

  protected override createTile(coords: L.Coords, done: L.DoneCallback): HTMLElement {
    const tile = Object.assign(document.createElement("canvas"), { width: TILE_PX, height: TILE_PX });
    // A map starts on the whole world, and has mostly gone to its mission before this runs.
    setTimeout(() => {
      if (!tile.isConnected) return;
      void import("./shores").then(({ shores }) => {
        const context = tile.getContext("2d");
        if (context) paint(context, shores, coords);
        done(undefined, tile);
      });
    }, 100);
    return tile;
  }
}
