import L from "leaflet";
import { wrapLon } from "../lib/geometry";
import { t } from "../messages";
import { label } from "./labels";

const LEAST_GAP_PX = 110;
const pane = "graticule";

/** Round values from `from` to `to`, at least `gap` apart. */
function ticks(from: number, to: number, gap: number): { values: number[]; digits: number } {
  const power = 10 ** Math.floor(Math.log10(gap));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= gap) ?? 10);
  const first = Math.ceil(from / step);
  return {
    values: Array.from({ length: Math.floor(to / step) - first + 1 }, (_, index) => (first + index) * step),
    digits: Math.max(0, Math.ceil(-Math.log10(step) - 1e-9)),
  };
}

/** Lines of latitude and longitude under the tiles, so that the map is never blank. */
export function addGraticule(map: L.Map) {
  const group = L.layerGroup().addTo(map);
  const line = (...ends: L.LatLngTuple[]) => L.polyline(ends, { pane, className: "graticule", interactive: false });

  map.on("moveend", () => {
    group.clearLayers();
    const [view, size] = [map.getBounds(), map.getSize()];
    if (size.x === 0 || size.y === 0) return;
    const reach = view.pad(0.5);
    const [south, north] = [Math.max(reach.getSouth(), -85), Math.min(reach.getNorth(), 85)];
    const [west, east] = [reach.getWest(), reach.getEast()];

    const parallels = ticks(south, north, ((view.getNorth() - view.getSouth()) / size.y) * LEAST_GAP_PX);
    for (const lat of parallels.values) {
      group.addLayer(line([lat, west], [lat, east]));
      group.addLayer(label([lat, view.getWest()], "tick parallel", t.map.latitude(lat, parallels.digits), pane));
    }
    const meridians = ticks(west, east, ((view.getEast() - view.getWest()) / size.x) * LEAST_GAP_PX);
    for (const lon of meridians.values) {
      group.addLayer(line([south, lon], [north, lon]));
      group.addLayer(
        label([view.getNorth(), lon], "tick meridian", t.map.longitude(wrapLon(lon), meridians.digits), pane),
      );
    }
  });
}
