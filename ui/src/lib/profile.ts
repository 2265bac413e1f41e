import type { LatLon, SortiePreview } from "../api/generated";
import { onGlobe, wrapLon } from "./geometry";
import { metresBetween } from "./measure";

/** A place on a sortie, with heights above sea level. */
export interface Station extends LatLon {
  along_m: number;
  path_m: number;
  ground_m: number;
}

/** A sortie by the distance flown. Points over unknown ground are left out. */
export function profileOf({
  track: { points },
  ground_m: grounds,
}: Pick<SortiePreview, "track" | "ground_m">): Station[] {
  let along_m = 0;
  return points.flatMap((point, index) => {
    along_m += metresBetween(points[index - 1] ?? point, point);
    const ground_m = grounds[index];
    return typeof ground_m === "number"
      ? { lat: point.lat, lon: point.lon, along_m, path_m: point.msl_m, ground_m }
      : [];
  });
}

function between(a: Station, b: Station, share: number): Station {
  const mix = (key: keyof Station, end = b[key]) => a[key] + (end - a[key]) * share;
  const place = onGlobe(mix("lat"), mix("lon", wrapLon(b.lon, a.lon)));
  return { ...place, along_m: mix("along_m"), path_m: mix("path_m"), ground_m: mix("ground_m") };
}

export function stationAt(profile: Station[], along_m: number): Station | undefined {
  const next = profile.findIndex((station) => station.along_m > along_m);
  const [a, b] = [profile[next - 1], profile[next]];
  return a && b ? between(a, b, (along_m - a.along_m) / (b.along_m - a.along_m)) : undefined;
}

/** The place on the sortie that is nearest to `at`, and how far off that is. */
export function nearest(profile: Station[], at: LatLon): { station: Station; off_m: number } | undefined {
  const squeeze = Math.cos((at.lat * Math.PI) / 180);
  const east = (place: LatLon) => wrapLon(place.lon - at.lon) * squeeze;
  let best: { a: Station; b: Station; share: number; off: number } | undefined;
  for (const [index, b] of profile.entries()) {
    const a = profile[index - 1];
    if (!a || a.along_m === b.along_m) continue;
    const [x, y, dx, dy] = [east(a), a.lat - at.lat, east(b) - east(a), b.lat - a.lat];
    const share = Math.max(0, Math.min(1, -(x * dx + y * dy) / (dx * dx + dy * dy)));
    const off = Math.hypot(x + dx * share, y + dy * share);
    if (!best || off < best.off) best = { a, b, share, off };
  }
  const station = best && between(best.a, best.b, best.share);
  return station && { station, off_m: metresBetween(station, at) };
}

/** Where the path is nearest to the ground, take-off and landing apart. */
export function lowest(profile: Station[]): Station | undefined {
  const end_m = profile.at(-1)?.along_m ?? 0;
  const above = (station: Station) => station.path_m - station.ground_m;
  return profile
    .filter(({ along_m }) => along_m > 0 && along_m < end_m)
    .reduce<Station | undefined>((low, station) => (low && above(low) <= above(station) ? low : station), undefined);
}
