import { Maximize, Minus, Plus } from "lucide-react";
import { useCallback, useState, type ReactNode } from "react";
import type { Ground, LatLon } from "../api/generated";
import { IconButton } from "../components/Button";
import { Select } from "../components/Select";
import { t } from "../messages";
import { useMaps, useSource } from "../state/maps";
import { prefer } from "../state/preferences";
import { Chart } from "./chart";
import { hillshadeLayer, sourceLayer } from "./tiles";
import { useLayers } from "./useLayers";

function Background({ chart, ground }: { chart: Chart; ground?: Ground }) {
  const sources = useMaps((maps) => maps.sources);
  const source = useSource();
  useLayers(chart, source ? [source] : [], sourceLayer);
  useLayers(chart, ground?.kind === "elevation" ? [ground] : [], hillshadeLayer);
  const credits = [source?.attribution, ground?.kind === "tiles" && t.map.elevationCredit, t.map.coastCredit];
  return (
    <>
      {sources.length > 1 && (
        <Select
          name="map"
          layout="bare"
          label={t.maps.shown}
          value={source?.id ?? null}
          options={sources.map(({ id, name }) => [id, name])}
          onChange={(map) => prefer({ map })}
        />
      )}
      <small className="map-credit clip">{credits.filter(Boolean).join(" · ")}</small>
    </>
  );
}

interface Props {
  /** An elevation file is shown as hillshade. */
  ground?: Ground;
  /** What the fit button brings into view. */
  extent: () => LatLon[];
  /** A layer that draws positions takes `turn` as its key, and so is drawn afresh when they must be placed again. */
  children: (chart: Chart, turn: number) => ReactNode;
}

export function MapView({ ground, extent, children }: Props) {
  const [chart, setChart] = useState<Chart | null>(null);
  const [turn, setTurn] = useState(0);
  const mount = useCallback((container: HTMLDivElement) => {
    const created = new Chart(container, () => setTurn((count) => count + 1));
    setChart(created);
    // The layers' own clean-up runs after this one, and still needs the map.
    return () => void setTimeout(() => created.remove());
  }, []);

  return (
    <section className="map" aria-label={t.map.title}>
      <div ref={mount} />
      {chart && (
        <>
          {children(chart, turn)}
          <Background chart={chart} ground={ground} />
          <div className="floating map-zoom">
            <IconButton icon={Plus} label={t.map.zoomIn} onClick={() => chart.map.zoomIn(1, { animate: false })} />
            <IconButton icon={Minus} label={t.map.zoomOut} onClick={() => chart.map.zoomOut(1, { animate: false })} />
            <IconButton icon={Maximize} label={t.map.fit} onClick={() => chart.fit(extent())} />
          </div>
        </>
      )}
    </section>
  );
}
