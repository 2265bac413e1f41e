import L from "leaflet";
import type { LatLon } from "../api/generated";
import { colourNumber } from "../lib/colours";
import { wrapLon } from "../lib/geometry";
import { themed, useLook } from "../state/look";
import { CanvasLayer } from "./canvas";
import type { Chart } from "./chart";

const LONGEST_GLIDE_MS = 1200;
/** With more in view, simulators are drawn small and without their names. */
const MOST_CAPTIONS = 30;
const SPRITE_PX = 40;
const SMALL_SPRITE_PX = 28;
/** Sprites are drawn already turned, in these steps, since copying one is much cheaper than turning it. */
const HEADING_STEP_DEG = 5;
/** Aircraft move a pixel or two in this time, and the frames between are left to the user's hand. */
const GLIDE_STEP_MS = 80;

export interface Aircraft extends LatLon {
  id: string;
  heading_deg: number;
  caption: string;
  tag: string;
  real: boolean;
  stale: boolean;
}

type Pose = [lat: number, lon: number, heading: number];

/** An aircraft glides to each report in the time that the report took to come. */
interface Glide {
  aircraft: Aircraft;
  from: Pose;
  to: Pose;
  start: number;
  span: number;
}

function poseAt({ from, to, start, span }: Glide, now: number): Pose {
  const share = Math.min(1, (now - start) / span);
  const between = (axis: 0 | 1 | 2) => from[axis] + (to[axis] - from[axis]) * share;
  return [between(0), between(1), between(2)];
}

function drawSprite({ id, real, stale }: Aircraft, heading: number, size: number): HTMLCanvasElement {
  const side = Math.round(size * devicePixelRatio);
  const sprite = Object.assign(document.createElement("canvas"), { width: side, height: side });
  const context = sprite.getContext("2d");
  if (!context) return sprite;
  context.setTransform(side / SPRITE_PX, 0, 0, side / SPRITE_PX, side / 2, side / 2);
  context.rotate((heading * Math.PI) / 180);
  const disc = (radius: number, colour: string) => {
    context.fillStyle = themed(colour);
    context.beginPath();
    context.arc(0, 0, radius, 0, 2 * Math.PI);
    context.fill();
  };
  if (real) disc(18, "danger");
  disc(15, "panel");
  disc(13, stale ? "edge" : `a${colourNumber(id)}`);
  if (stale) {
    Object.assign(context, { strokeStyle: themed("text"), lineWidth: 2 }).setLineDash([4, 3]);
    context.stroke();
  }
  context.fillStyle = themed("on-colour");
  context.fill(new Path2D("M0 -10L7.5 7L0 2.5L-7.5 7Z"));
  return sprite;
}

/** The whole fleet on one canvas, which stays smooth with hundreds of aircraft. */
export class FleetLayer extends CanvasLayer {
  private nextStep?: ReturnType<typeof setTimeout>;
  private glides = new Map<string, Glide>();
  private readonly sprites = new Map<string, HTMLCanvasElement>();

  constructor(private readonly chart: Chart) {
    super();
    this.options = { pane: "aircraft" };
    this.canvas.classList.add("aircraft");
    this.canvas.role = "img";
  }

  /** `summary` stands for the picture, for those who cannot see it. */
  update(fleet: Aircraft[], summary: string) {
    const now = performance.now();
    const glide = (aircraft: Aircraft): Glide => {
      const { lat, lng } = this.chart.place(aircraft);
      const last = this.glides.get(aircraft.id);
      // Unwrapped, so that the arrow turns the short way through north.
      const to: Pose = [lat, lng, wrapLon(aircraft.heading_deg, last?.to[2])];
      if (last?.to.every((value, axis) => value === to[axis])) return { ...last, aircraft };
      const span = last ? Math.max(1, Math.min(now - last.start, LONGEST_GLIDE_MS)) : 1;
      return { aircraft, from: last ? poseAt(last, now) : to, to, start: now, span };
    };
    // A simulator never hides a real aircraft.
    const inOrder = fleet.toSorted((a, b) => Number(a.real) - Number(b.real));
    this.glides = new Map(inOrder.map((aircraft) => [aircraft.id, glide(aircraft)]));
    this.canvas.ariaLabel = summary;
    this.repaint();
  }

  private sprite(aircraft: Aircraft, exactHeading: number, size: number): HTMLCanvasElement {
    const heading = wrapLon(HEADING_STEP_DEG * Math.round(exactHeading / HEADING_STEP_DEG));
    const { id, real, stale } = aircraft;
    const key = [useLook.getState().theme, colourNumber(id), real, stale, heading, size].join();
    const sprite = this.sprites.get(key) ?? drawSprite(aircraft, heading, size);
    this.sprites.set(key, sprite);
    return sprite;
  }

  protected paint(context: CanvasRenderingContext2D, map: L.Map) {
    const now = performance.now();
    const view = L.bounds([-160, -SPRITE_PX], map.getSize().add([SPRITE_PX, SPRITE_PX]));
    const corner = map.getPixelBounds().getTopLeft();
    const seen = [...this.glides.values()].flatMap((glide) => {
      const [lat, lon, heading] = poseAt(glide, now);
      const pixel = map.project([lat, lon]).subtract(corner);
      return view.contains(pixel) ? { ...glide, pixel, heading } : [];
    });
    const crowded = seen.length > MOST_CAPTIONS;
    context.font = `600 11px ${themed("font")}`;
    for (const { aircraft, pixel, heading } of seen) {
      const small = crowded && !aircraft.real;
      const side = small ? SMALL_SPRITE_PX : SPRITE_PX;
      const at = pixel.round();
      if (!small) drawCaption(context, aircraft, at);
      context.drawImage(this.sprite(aircraft, heading, side), at.x - side / 2, at.y - side / 2, side, side);
    }
    clearTimeout(this.nextStep);
    const gliding = [...this.glides.values()].some(({ start, span }) => now < start + span);
    if (gliding) this.nextStep = setTimeout(this.repaint, GLIDE_STEP_MS);
  }
}

function drawCaption(context: CanvasRenderingContext2D, { caption, tag, real }: Aircraft, at: L.Point) {
  let left = at.x + 20;
  const chip = (text: string, fill: string, ink: string) => {
    const width = context.measureText(text).width + 8;
    context.fillStyle = themed(fill);
    context.fillRect(left, at.y - 9, width, 18);
    context.fillStyle = themed(ink);
    context.fillText(text, left + 4, at.y + 4);
    left += width;
  };
  chip(caption, "panel", "text");
  chip(tag, real ? "danger" : "rehearsal-wash", real ? "on-colour" : "rehearsal");
}
