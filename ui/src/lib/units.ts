import { t } from "../messages";
import { usePreferences } from "../state/preferences";

/** A symbol, how many of the model's units make one of it, and the model's value at its zero. */
type Unit = [symbol: keyof typeof t.units, size: number, zero?: number];

const FOOT = 0.3048;
const MILE = 1609.344;
const ACRE = 4046.8564224;
const US_GALLON = 3.785411784;

const UNITS = {
  length: [
    ["m", 1],
    ["ft", FOOT],
  ],
  distance: [
    ["km", 1000],
    ["mi", MILE],
  ],
  area: [
    ["ha", 10_000],
    ["acres", ACRE],
  ],
  speed: [
    ["mPerS", 1],
    ["mph", MILE / 3600],
  ],
  climb: [
    ["mPerS", 1],
    ["ftPerS", FOOT],
  ],
  acceleration: [
    ["mPerS2", 1],
    ["ftPerS2", FOOT],
  ],
  volume: [
    ["l", 1],
    ["gal", US_GALLON],
  ],
  flow: [
    ["lPerMin", 1],
    ["galPerMin", US_GALLON],
  ],
  storage: [["mb", 1]],
  dose: [
    ["lPerHa", 1],
    ["galPerAcre", (US_GALLON * 10_000) / ACRE],
  ],
  pixel: [
    ["cmPerPx", 1],
    ["inPerPx", 2.54],
  ],
  temperature: [
    ["celsius", 1],
    ["fahrenheit", 5 / 9, -160 / 9],
  ],
  optics: [["mm", 1]],
  pixels: [["px", 1]],
  seconds: [["s", 1]],
  minutes: [["min", 60]],
  angle: [["degrees", 1]],
  percent: [["percent", 1]],
  times: [["times", 1]],
  laps: [["none", 1]],
  count: [["none", 1]],
} satisfies Record<string, [metric: Unit, imperial?: Unit]>;

export type Quantity = keyof typeof UNITS;

/** The user's unit for a quantity. Missions are always metric; only what is shown and typed is converted. */
export function unitOf(quantity: Quantity) {
  const [metric, imperial = metric]: [Unit, Unit?] = UNITS[quantity];
  const [symbol, size, zero = 0] = usePreferences.getState().units === "metric" ? metric : imperial;
  return {
    symbol: t.units[symbol],
    shown: (value: number) => (value - zero) / size,
    stored: (value: number) => Number((value * size + zero).toPrecision(12)),
  };
}
