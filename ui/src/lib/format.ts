import type { LatLon } from "../api/generated";
import { t } from "../messages";

// Without grouping, so that nothing shown can be mistaken for a decimal comma.
const fixed = (value: number, digits = 0) => (Math.abs(value) < 0.5 / 10 ** digits ? 0 : value).toFixed(digits);

export const metres = (m: number) => `${fixed(m)} ${t.units.m}`;
export const distance = (m: number) => (m < 999.5 ? metres(m) : `${fixed(m / 1000, 1)} ${t.units.km}`);
export const speed = (mPerS: number) => `${fixed(mPerS, 1)} ${t.units.mPerS}`;
export const percent = (value: number) => `${fixed(value)}${t.units.percent}`;
export const position = ({ lat, lon }: LatLon) => `${lat.toFixed(7)}, ${lon.toFixed(7)}`;

export function duration(seconds: number): string {
  const s = Math.round(seconds);
  const [large, small] = s < 3600 ? [t.units.min, t.units.s] : [t.units.h, t.units.min];
  const count = s < 3600 ? s : Math.round(s / 60);
  if (count < 60) return `${count} ${small}`;
  const whole = `${Math.floor(count / 60)} ${large}`;
  return count % 60 === 0 ? whole : `${whole} ${count % 60} ${small}`;
}

/** The local time of day, with the date unless it is today. */
export function moment(rfc3339: string): string {
  const date = new Date(rfc3339);
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(t.locale, {
    dateStyle: today ? undefined : "medium",
    timeStyle: today ? "medium" : "short",
  });
}

/** A mission's name as a file name that every system accepts. */
export function fileName(name: string, ending: string): string {
  const stem = name.replace(/[\p{Cc}<>:"/\\|?*]+/gu, " ").replace(/^[ .]+|[ .]+$/g, "");
  return `${Array.from(stem).slice(0, 60).join("") || t.files.defaultName}.${ending}`;
}
