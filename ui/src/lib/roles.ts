import type { Feature, Geometry, Role } from "../api/generated";

/** A role and its pattern as one choice. */
export type Use =
  "orbit" | "corridor" | "obstacle" | "scan" | "waypoint" | "no_fly" | "fence" | "launch_site" | "unused";

export const USES: Use[] = ["scan", "waypoint", "no_fly", "fence", "launch_site", "unused"];

const SUITED: Record<Geometry["kind"], Use[]> = {
  point: ["launch_site", "waypoint", "no_fly", "unused"],
  line: ["waypoint", "no_fly", "unused"],
  polygon: ["scan", "waypoint", "no_fly", "fence", "unused"],
};

export const suits = (use: Use, { geometry }: Feature) => SUITED[geometry.kind].includes(use);
export const purpose = ({ role }: Feature): Use => (role.kind === "work" ? role.pattern.kind : role.kind);

export function roleFor(use: Use): Role {
  if (use === "scan")
    return {
      kind: "work",
      pattern: { kind: "scan", direction_deg: null, cross_hatch: false, overshoot_m: 0, holes: null },
    };
  if (use === "no_fly") return { kind: use, radius_m: 0 };
  if (use === "obstacle") return { kind: use, height_m: 30, radius_m: 0 };
  if (use === "orbit")
    return { kind: "work", pattern: { kind: use, radius_m: 30, turns: 1, heights_m: [], target_height_m: 0 } };
  if (use === "corridor")
    return { kind: "work", pattern: { kind: use, left_m: 20, right_m: 20, structure_height_m: 0 } };
  if (use === "waypoint") return { kind: "work", pattern: { kind: "waypoint" } };
  return { kind: use };
}

/** A feature that already has the use keeps its details, and one that cannot have it is left alone. */
export const withUse = (feature: Feature, use: Use): Feature =>
  purpose(feature) === use || !suits(use, feature) ? feature : { ...feature, role: roleFor(use) };
