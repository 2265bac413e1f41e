import { Ban, CircleDashed, Fence, LandPlot, Route, Target, type LucideIcon } from "lucide-react";
import type { Use } from "../lib/roles";

export const USE_ICONS: Record<Use, LucideIcon> = {
  scan: LandPlot,
  waypoint: Route,
  no_fly: Ban,
  fence: Fence,
  launch_site: Target,
  unused: CircleDashed,
};
