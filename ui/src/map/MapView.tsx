import { Maximize, Minus, Plus } from "lucide-react";
import { useCallback, useState, type ReactNode } from "react";
import type { LatLon } from "../api/generated";
import { IconButton } from "../components/Button";
import { t } from "../messages";
import { Chart } from "./chart";

interface Props {
  /** What the fit button brings into view. */
  extent: () => LatLon[];
  /** A layer that draws positions takes `turn` as its key, and so is drawn afresh when they must be placed again. */
  children: (chart: Chart, turn: number) => ReactNode;
}

export function MapView({ extent, children }: Props) {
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
          <div className="floating map-zoom">
            <IconButton icon={Plus} label={t.map.zoomIn} onClick={() => chart.map.zoomIn(1, { animate: false })} />
            <IconButton icon={Minus} label={t.map.zoomOut} onClick={() => chart.map.zoomOut(1, { animate: false })} />
            <IconButton icon={Maximize} label={t.map.fit} onClick={() => chart.fit(extent())} />
          </div>
        </>
      )}
      <small className="map-credit">{t.map.credit}</small>
    </section>
  );
}
