import type L from "leaflet";
import { useEffect, useState } from "react";
import type { Chart } from "./chart";

/** Keeps one layer on the map for each item. Items are immutable, so only new ones are drawn. */
export function useLayers<Item>(chart: Chart, items: Iterable<Item>, draw: (chart: Chart, item: Item) => L.Layer) {
  const [layers] = useState(() => new Map<Item, L.Layer>());

  useEffect(() => {
    const wanted = new Set(items);
    for (const item of wanted) if (!layers.has(item)) layers.set(item, draw(chart, item).addTo(chart.map));
    for (const [item, layer] of layers) {
      if (wanted.has(item)) continue;
      layer.remove();
      layers.delete(item);
    }
  }, [chart, items, draw, layers]);

  useEffect(
    () => () => {
      for (const layer of layers.values()) layer.remove();
      layers.clear();
    },
    [layers],
  );
}
