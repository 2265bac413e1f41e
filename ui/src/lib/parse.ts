import type { LatLon } from "../api/generated";

/** Reads a typed number, with a decimal point or a decimal comma. Anything doubtful is refused. */
export function parseNumber(typed: string): number | null {
  const text = typed.trim();
  // 1,200 is twelve hundred to some and just over one to others.
  if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(text)) return null;
  return /^[+-]?(\d+[.,]?\d*|[.,]\d+)$/.test(text) ? Number(text.replace(",", ".")) : null;
}

const DECIMAL = String.raw`\d+(?:\.\d+)?`;
const ANGLE = String.raw`([+-]?)(${DECIMAL})(?:\s*°(?:\s*(${DECIMAL})\s*['′](?:\s*(${DECIMAL})\s*["″])?)?)?`;
const POSITION = new RegExp(String.raw`^${ANGLE}\s*([NS]?)(?:\s*[,;]\s*|\s+)${ANGLE}\s*([EW]?)$`, "i");

function angle([sign, degrees, minutes = "0", seconds = "0", side = ""]: (string | undefined)[]): number {
  const [d, m, s] = [Number(degrees), Number(minutes), Number(seconds)];
  if ((sign && side) || m >= 60 || s >= 60) return NaN;
  return (sign === "-" || /[SW]/i.test(side) ? -1 : 1) * (d + m / 60 + s / 3600);
}

/** Reads latitude and longitude, in that order: `47.25, 8.5`, `47.25 N 8.5 E` or `47°15'0"N 8°30'0"E`. */
export function parsePosition(typed: string): LatLon | null {
  const parts = POSITION.exec(typed.trim());
  if (!parts) return null;
  const [lat, lon] = [angle(parts.slice(1, 6)), angle(parts.slice(6))];
  return Math.abs(lat) <= 90 && Math.abs(lon) <= 180 ? { lat, lon } : null;
}
