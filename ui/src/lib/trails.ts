import type { Trail } from "../api/generated";

/** Whole flights, by attempt. */
export type Flights = ReadonlyMap<number, Trail>;

/** Adds stretches, which may overlap what is known. `gap` says that one could not be joined on. */
export function joinTrails(known: Flights, stretches: Trail[]): { flights: Flights; gap: boolean } {
  const flights = new Map(known);
  let gap = false;
  for (const stretch of stretches) {
    const points = flights.get(stretch.attempt)?.points ?? [];
    const fresh = stretch.points.slice(points.length - stretch.first);
    if (stretch.first > points.length) gap = true;
    else if (fresh.length > 0) flights.set(stretch.attempt, { ...stretch, first: 0, points: points.concat(fresh) });
  }
  return { flights, gap };
}
