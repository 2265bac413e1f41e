import type L from "leaflet";
import { wrapLon } from "../lib/geometry";
import { multiples, roundStep } from "../lib/measure";
import { t } from "../messages";
import { themed } from "../state/look";
import { CanvasLayer } from "./canvas";

const LEAST_GAP_PX = 110;

/** Round values from `from` to `to`, which are `pixels` apart, and the decimals that they need. */
function ticks(from: number, to: number, pixels: number): { values: number[]; digits: number } {
  const step = roundStep(((to - from) / pixels) * LEAST_GAP_PX);
  return { values: multiples(from, to, step), digits: Math.max(0, Math.ceil(-Math.log10(step) - 1e-9)) };
}

/** Lines of latitude and longitude under the tiles, so that the map is never blank. */
export class Graticule extends CanvasLayer {
  constructor() {
    super();
    this.options = { pane: "graticule" };
  }

  protected paint(context: CanvasRenderingContext2D, map: L.Map) {
    const [view, size] = [map.getBounds(), map.getSize()];
    if (size.x === 0 || size.y === 0) return;
    const [line, text] = [themed("grid"), themed("muted")];
    context.font = `10.5px ${themed("font")}`;
    const rule = (x: number, y: number, width: number, height: number, name: string) => {
      context.fillStyle = line;
      context.fillRect(x, y, width, height);
      context.fillStyle = text;
      context.fillText(name, x + 5, y + 13);
    };
    const parallels = ticks(Math.max(view.getSouth(), -85), Math.min(view.getNorth(), 85), size.y);
    for (const lat of parallels.values) {
      const { y } = map.latLngToContainerPoint([lat, view.getWest()]);
      rule(0, y, size.x, 1, y < 14 || y > size.y - 44 ? "" : t.map.latitude(lat, parallels.digits));
    }
    const meridians = ticks(view.getWest(), view.getEast(), size.x);
    for (const lon of meridians.values) {
      const { x } = map.latLngToContainerPoint([view.getNorth(), lon]);
      rule(x, 0, 1, size.y, t.map.longitude(wrapLon(lon), meridians.digits));
    }
  }
}
