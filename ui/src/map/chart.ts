import L from "leaflet";
import type { LatLon } from "../api/generated";
import { onGlobe, wrapLon } from "../lib/geometry";
import { usePreferences } from "../state/preferences";
import { Coasts } from "./coasts";
import { Graticule } from "./graticule";

/** From the bottom up. Leaflet's own tiles are at 200 and its markers at 600. */
const PANES = {
  coasts: 100,
  graticule: 150,
  hillshade: 250,
  fields: 410,
  zones: 420,
  lines: 430,
  planned: 440,
  flown: 450,
  sketch: 460,
  labels: 590,
  aircraft: 610,
};

export const locate = ({ lat, lng }: L.LatLng) => onGlobe(lat, lng);

/** A Leaflet map with the layers that need no download. */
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
      boxZoom: false,
      doubleClickZoom: false,
      fadeAnimation: false,
      zoomAnimation: false,
      zoomSnap: 0.25,
      minZoom: 2,
      maxZoom: 22,
    });
    for (const [name, zIndex] of Object.entries(PANES)) this.map.createPane(name).style.zIndex = String(zIndex);
    this.map.setView([20, 0], 2).addLayer(new Coasts()).addLayer(new Graticule());
    const metric = usePreferences.getState().units === "metric";
    L.control.scale({ metric, imperial: !metric, maxWidth: 140 }).addTo(this.map);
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
      paddingTopLeft: [40, 70],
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

  /** Adds listeners, and gives back the way to take them off. */
  listen(events: L.LeafletEventHandlerFnMap): () => void {
    this.map.on(events);
    return () => void this.map.off(events);
  }

  remove() {
    this.resizes.disconnect();
    this.map.remove();
  }
}
