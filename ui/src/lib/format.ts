import type { LatLon } from "../api/generated";
import { t } from "../messages";
import { unitOf, type Quantity } from "./units";

// Without grouping, so that nothing shown can be mistaken for a decimal comma.
const fixed = (value: number, digits = 0) => (Math.abs(value) < 0.5 / 10 ** digits ? 0 : value).toFixed(digits);

export function amount(value: number, quantity: Quantity, digits = 0): string {
  const { symbol, shown } = unitOf(quantity);
  return `${fixed(shown(value), digits)} ${symbol}`;
}

export const length = (m: number) => amount(m, "length");
export const distance = (m: number) => (unitOf("length").shown(m) < 999.5 ? length(m) : amount(m, "distance", 1));
export const area = (m2: number) => amount(m2, "area", m2 < 100_000 ? 2 : 1);
export const speed = (mPerS: number) => amount(mPerS, "speed", 1);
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
export function moment(rfc3339: string, { dated = false } = {}): string {
  const date = new Date(rfc3339);
  const today = !dated && date.toDateString() === new Date().toDateString();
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

/** Orders names as people do: A2 before A10. */
export const byName = new Intl.Collator(undefined, { numeric: true }).compare;
