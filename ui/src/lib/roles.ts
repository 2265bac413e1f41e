import type { Feature, Geometry, Role } from "../api/generated";

/** A role and its pattern as one choice. */
export type Use = "scan" | "waypoint" | "no_fly" | "fence" | "launch_site" | "unused";

export const USES: Use[] = ["scan", "waypoint", "no_fly", "fence", "launch_site", "unused"];

const SUITED: Record<Geometry["kind"], Use[]> = {
  point: ["launch_site", "waypoint", "no_fly", "unused"],
  line: ["waypoint", "no_fly", "unused"],
  polygon: ["scan", "waypoint", "no_fly", "fence", "unused"],
};

export const suits = (use: Use, { geometry }: Feature) => SUITED[geometry.kind].includes(use);
export const purpose = ({ role }: Feature): Use => (role.kind === "work" ? role.pattern.kind : role.kind);

export function roleFor(use: Use): Role {
  if (use === "scan") return { kind: "work", pattern: { kind: "scan", direction_deg: null } };
  if (use === "waypoint") return { kind: "work", pattern: { kind: "waypoint" } };
  return { kind: use };
}

/** A feature that already has the use keeps its details, and one that cannot have it is left alone. */
export const withUse = (feature: Feature, use: Use): Feature =>
  purpose(feature) === use || !suits(use, feature) ? feature : { ...feature, role: roleFor(use) };
