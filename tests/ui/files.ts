const feature = (name: string, type: string, coordinates: unknown) => ({
  type: "Feature",
  properties: { name },
  geometry: { type, coordinates },
});

/** A line of pylons over the ridge of `ridge()`, and a depot at its foot. */
export const POWER_LINE = JSON.stringify({
  type: "FeatureCollection",
  features: [
    feature("North line", "LineString", [
      [8.49, 47.5],
      [8.496, 47.501],
      [8.502, 47.5005],
      [8.51, 47.502],
    ]),
    feature("Depot", "Point", [8.489, 47.4985]),
  ],
});

/** The SRTM tile N47E008: a plain at 400 m, with a ridge 70 m high that winds along 8.5° east. */
export function ridge(): Buffer {
  const side = 1201;
  const tile = Buffer.alloc(2 * side * side);
  for (let cell = 0; cell < side * side; cell++) {
    const across = (cell % side) - 600 + 2 * Math.sin((cell / side - 600) / 3);
    tile.writeInt16BE(Math.round(400 + 70 * Math.exp(-((across / 6) ** 2))), 2 * cell);
  }
  return tile;
}
