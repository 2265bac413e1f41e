import { create } from "zustand";
import { api } from "../api/client";
import type { MapSource } from "../api/generated";
import { prefer, usePreferences } from "./preferences";

export const useMaps = create<{ sources: MapSource[] }>(() => ({ sources: [] }));

export const loadSources = async () => useMaps.setState({ sources: await api.maps() });

export async function showSource(id: string) {
  await loadSources();
  prefer({ map: id });
}

/** The map that the user picked, or the station's first if that one is gone. */
export function useSource(): MapSource | undefined {
  const picked = usePreferences(({ map }) => map);
  return useMaps(({ sources }) => sources.find(({ id }) => id === picked) ?? sources[0]);
}
