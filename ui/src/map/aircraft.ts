import L from "leaflet";
import type { Telemetry } from "../api/generated";
import { wrapLon } from "../lib/geometry";
import type { Chart } from "./chart";
import { element, icon } from "./labels";

const LONGEST_GLIDE_MS = 600;

/** An aircraft on the map. It glides to each report in the time that the report took to come. */
export class AircraftMarker {
  private readonly arrow = element("arrow");
  private readonly name = element("name");
  private readonly tag = element("tag");
  private readonly body = element("", this.arrow, element("caption", this.name, this.tag));
  private readonly marker: L.Marker;
  private target: L.LatLng;
  private heading: number;
  private reportedAt = performance.now();
  private frame = 0;

  constructor(
    private readonly chart: Chart,
    telemetry: Telemetry,
  ) {
    this.target = chart.place(telemetry);
    this.heading = telemetry.heading_deg;
    const options = { icon: icon(this.body), interactive: false, keyboard: false };
    this.marker = L.marker(this.target, options).addTo(chart.map);
  }

  update(telemetry: Telemetry, look: { className: string; name: string; tag: string; real: boolean }) {
    this.body.className = `aircraft ${look.className}`;
    // A simulator never hides a real aircraft.
    this.marker.setZIndexOffset(look.real ? 5000 : 2000);
    this.name.textContent = look.name;
    this.tag.textContent = look.tag;
    // Unwrapped, so that the arrow turns the short way through north.
    this.heading = wrapLon(telemetry.heading_deg, this.heading);
    this.arrow.style.transform = `rotate(${this.heading}deg)`;
    const target = this.chart.place(telemetry);
    if (!target.equals(this.target)) this.glide(target);
  }

  private glide(to: L.LatLng) {
    const [from, start] = [this.marker.getLatLng(), performance.now()];
    const span = Math.max(1, Math.min(start - this.reportedAt, LONGEST_GLIDE_MS));
    this.target = to;
    this.reportedAt = start;
    const step = () => {
      const share = Math.min(1, (performance.now() - start) / span);
      this.marker.setLatLng([from.lat + (to.lat - from.lat) * share, from.lng + (to.lng - from.lng) * share]);
      if (share < 1) this.frame = requestAnimationFrame(step);
    };
    cancelAnimationFrame(this.frame);
    step();
  }

  remove() {
    cancelAnimationFrame(this.frame);
    this.marker.remove();
  }
}
