import type { Geometry, LatLon } from "../api/generated";
import { rings, wrapLon } from "./geometry";

// For reading off the screen while drawing. What is flown is measured by the station.

const RADIANS = Math.PI / 180;
const EQUATOR_M = 6_378_137;
const ECCENTRICITY2 = 0.00669438;

/** Metres east and north on the WGS 84 ellipsoid, good to a part in ten thousand over 100 km. */
function offset(from: LatLon, to: LatLon): [east: number, north: number] {
  const lat = ((from.lat + to.lat) / 2) * RADIANS;
  const squash = 1 - ECCENTRICITY2 * Math.sin(lat) ** 2;
  const across = (EQUATOR_M / Math.sqrt(squash)) * RADIANS;
  const along = (across * (1 - ECCENTRICITY2)) / squash;
  return [wrapLon(to.lon - from.lon) * across * Math.cos(lat), (to.lat - from.lat) * along];
}

export const metresBetween = (from: LatLon, to: LatLon) => Math.hypot(...offset(from, to));
export const bearing = (from: LatLon, to: LatLon) => (Math.atan2(...offset(from, to)) / RADIANS + 360) % 360;

export function lengthOf(places: LatLon[]): number {
  return places.reduce((sum, place, index) => sum + metresBetween(places[index - 1] ?? place, place), 0);
}

export function ringArea(ring: LatLon[]): number {
  const points = ring.map((place) => offset(ring[0] ?? place, place));
  const twice = points.reduce((sum, [x, y], index) => {
    const [nextX, nextY] = points[index + 1] ?? [0, 0];
    return sum + x * nextY - nextX * y;
  }, 0);
  return Math.abs(twice) / 2;
}

export function areaOf(geometry: Geometry): number {
  return rings(geometry).reduce((sum, ring, index) => sum + (index === 0 ? 1 : -1) * ringArea(ring), 0);
}

export function contains(ring: LatLon[], { lat, lon }: LatLon): boolean {
  const near = ring[0]?.lon;
  const crossings = ring.filter((a, index) => {
    const b = ring.at(index - 1) ?? a;
    const [from, to] = [wrapLon(a.lon, near), wrapLon(b.lon, near)];
    return a.lat > lat !== b.lat > lat && wrapLon(lon, near) < from + ((to - from) * (lat - a.lat)) / (b.lat - a.lat);
  });
  return crossings.length % 2 === 1;
}

/** The smallest of 1, 2 or 5 times a power of ten that is at least `gap`. */
export function roundStep(gap: number): number {
  const power = 10 ** Math.floor(Math.log10(gap));
  return power * ([1, 2, 5].find((factor) => factor * power >= gap) ?? 10);
}

/** The multiples of `step` from `from` to `to`. */
export function multiples(from: number, to: number, step: number): number[] {
  const first = Math.ceil(from / step);
  return Array.from({ length: Math.floor(to / step) - first + 1 }, (_, index) => (first + index) * step);
}
