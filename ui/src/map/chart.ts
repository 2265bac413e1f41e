import L from "leaflet";
import type { LatLon } from "../api/generated";
import { wrapLon } from "../lib/geometry";
import { addGraticule } from "./graticule";
import { Tiles } from "./tiles";

/** From the bottom up. Leaflet's own tiles are at 200 and its markers at 600. */
const PANES = { graticule: 150, fields: 410, zones: 420, lines: 430, planned: 440, flown: 450, labels: 590 };

/** A Leaflet map with ARTEX's base layers. */
export class Chart {
  readonly map: L.Map;
  private readonly resizes: ResizeObserver;
  /** Longitudes are drawn near this one, so that a job across the 180th meridian stays in one piece. */
  private anchorLon = 0;

  /** `onFarMove` is called when the view has gone so far east or west that everything must be placed again. */
  constructor(container: HTMLElement, onFarMove: () => void) {
    this.map = L.map(container, {
      attributionControl: false,
      zoomControl: false,
      doubleClickZoom: false,
      fadeAnimation: false,
      zoomSnap: 0.25,
      minZoom: 2,
      maxZoom: 22,
      pmIgnore: false,
    });
    for (const [name, zIndex] of Object.entries(PANES)) this.map.createPane(name).style.zIndex = String(zIndex);
    addGraticule(this.map);
    this.map.setView([20, 0], 2).addLayer(new Tiles());
    L.control.scale({ imperial: false, maxWidth: 140 }).addTo(this.map);
    this.map.on("moveend", () => {
      const { lng } = this.map.getCenter();
      if (Math.abs(lng - this.anchorLon) < 90) return;
      this.anchorLon = lng;
      onFarMove();
    });
    this.resizes = new ResizeObserver(() => this.map.invalidateSize({ pan: false }));
    this.resizes.observe(container);
  }

  /** Where to draw a position: on the copy of the world that is in view. */
  readonly place = ({ lat, lon }: LatLon) => L.latLng(lat, wrapLon(lon, this.anchorLon));

  fit(places: LatLon[]) {
    const [first] = places;
    if (!first) return;
    const bounds = L.latLngBounds(places.map(({ lat, lon }) => [lat, wrapLon(lon, first.lon)]));
    this.map.fitBounds(bounds, {
      paddingTopLeft: [40, 80],
      paddingBottomRight: [56, 36],
      maxZoom: places.length === 1 ? Math.max(this.map.getZoom(), 16) : 19,
      animate: false,
    });
  }

  /** Adds layers, and gives back the way to take them off. */
  show(layers: L.Layer[]): () => void {
    const group = L.layerGroup(layers).addTo(this.map);
    return () => void group.remove();
  }

  remove() {
    this.resizes.disconnect();
    this.map.remove();
  }
}
