import type { Feature, Geometry, Pattern, Role } from "../api/generated";
import { t } from "../messages";
import { enclosed } from "./geometry";

/** A role and its pattern as one choice. */
export type Use = Pattern["kind"] | Exclude<Role["kind"], "work">;

const work = (pattern: Pattern): Role => ({ kind: "work", pattern });

/** Each use, as a shape first gets it. */
export const ROLES: Record<Use, Role> = {
  scan: work({ kind: "scan", direction_deg: null, cross_hatch: false, overshoot_m: 0, holes: null }),
  waypoint: work({ kind: "waypoint" }),
  corridor: work({ kind: "corridor", left_m: 20, right_m: 20, structure_height_m: 0 }),
  orbit: work({ kind: "orbit", radius_m: 30, turns: 1, heights_m: [], target_height_m: 0 }),
  no_fly: { kind: "no_fly", radius_m: 0 },
  obstacle: { kind: "obstacle", height_m: 50, radius_m: 0 },
  fence: { kind: "fence" },
  launch_site: { kind: "launch_site" },
  unused: { kind: "unused" },
};

export const USES = Object.keys(ROLES) as Use[];

const SUITED: Record<Geometry["kind"], Use[]> = {
  point: ["launch_site", "waypoint", "orbit", "no_fly", "obstacle", "unused"],
  line: ["waypoint", "corridor", "orbit", "no_fly", "obstacle", "unused"],
  polygon: ["scan", "waypoint", "no_fly", "obstacle", "fence", "unused"],
};

/** The shape as the use needs it, or null if it cannot serve. A closed line stands for the area inside it. */
function shapeFor(use: Use, geometry: Geometry): Geometry | null {
  const area = use !== "waypoint" && SUITED.polygon.includes(use) && enclosed(geometry);
  return area || (SUITED[geometry.kind].includes(use) ? geometry : null);
}

export const suits = (use: Use, { geometry }: Feature) => shapeFor(use, geometry) !== null;
export const purpose = ({ role }: Feature): Use => (role.kind === "work" ? role.pattern.kind : role.kind);

/** A feature that already has the use keeps its details, and one that cannot have it is left alone. */
export function withUse(feature: Feature, use: Use): Feature {
  const geometry = shapeFor(use, feature.geometry);
  return purpose(feature) === use || !geometry ? feature : { ...feature, geometry, role: ROLES[use] };
}

export const nameOf = (feature: Feature, index: number) =>
  feature.name || t.shapes.numbered(t.shapes.kinds[feature.geometry.kind], index + 1);
