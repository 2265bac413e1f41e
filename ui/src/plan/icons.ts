import {
  Ban,
  CircleDashed,
  Fence,
  LandPlot,
  OctagonX,
  Orbit,
  RadioTower,
  Route,
  Ruler,
  Scissors,
  Target,
  UtilityPole,
  type LucideIcon,
} from "lucide-react";
import type { Use } from "../lib/roles";
import type { Tool } from "../state/sketch";

export const ICONS: Record<Use | Tool, LucideIcon> = {
  scan: LandPlot,
  waypoint: Route,
  corridor: UtilityPole,
  orbit: Orbit,
  no_fly: OctagonX,
  circle: Ban,
  obstacle: RadioTower,
  fence: Fence,
  launch_site: Target,
  unused: CircleDashed,
  hole: Scissors,
  measure: Ruler,
};
