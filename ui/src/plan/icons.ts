import {
  Ban,
  CircleDashed,
  Fence,
  LandPlot,
  Orbit,
  RadioTower,
  Waypoints,
  Route,
  Target,
  type LucideIcon,
} from "lucide-react";
import type { Use } from "../lib/roles";

export const USE_ICONS: Record<Use, LucideIcon> = {
  scan: LandPlot,
  orbit: Orbit,
  corridor: Waypoints,
  obstacle: RadioTower,
  waypoint: Route,
  no_fly: Ban,
  fence: Fence,
  launch_site: Target,
  unused: CircleDashed,
};
