import { create } from "zustand";
import type { LatLon } from "../api/generated";

/** What the pointer is on, shared by the map and the panels under it. */
interface Pointing {
  /** A sortie of the timeline. */
  sortie: number | null;
  /** The place that the height profile's cursor stands for. */
  onProfile: LatLon | null;
  /** The place under the pointer on the map, and how far around it counts as pointed at. */
  onMap: { at: LatLon; reach_m: number } | null;
}

export const usePointing = create<Pointing>(() => ({ sortie: null, onProfile: null, onMap: null }));
export const point = (change: Partial<Pointing>) => usePointing.setState(change);
