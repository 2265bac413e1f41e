import type { Preview, SortiePreview } from "../api/generated";
import { colourClass } from "../lib/colours";
import { byName, distance, duration, percent } from "../lib/format";
import { t } from "../messages";
import { showPlaces } from "../state/editor";
import { point } from "../state/pointer";

const STEPS_MIN = [1, 2, 5, 10, 15, 30, 60, 120, 240, 480, 1440];
const MOST_TICKS = 7;

const highlight = (index: number | null) => point({ sortie: index });

function Bar({ sortie, index, total }: { sortie: SortiePreview; index: number; total: number }) {
  const { points, aircraft, sortie: number } = sortie.track;
  const [start, end] = [points[0]?.time_s ?? 0, points.at(-1)?.time_s ?? 0];
  const name = t.plan.sortie(aircraft, number);
  const details = t.plan.sortieDetails(
    name,
    duration(end - start),
    distance(sortie.distance_m),
    percent(sortie.battery_percent),
  );
  return (
    <button
      type="button"
      className="bar clip"
      style={{ left: `${(100 * start) / total}%`, width: `${(100 * (end - start)) / total}%` }}
      title={details}
      onClick={() => showPlaces(points)}
      onPointerEnter={() => highlight(index)}
      onFocus={() => highlight(index)}
      onBlur={() => highlight(null)}
      onPointerLeave={() => highlight(null)}
    >
      <b>{number}</b> {duration(end - start)} · {percent(sortie.battery_percent)}
    </button>
  );
}

/** Each aircraft's sorties against mission time. The gaps are battery swaps and waits. */
export function Timeline({ preview: { sorties, duration_s } }: { preview: Preview }) {
  const fleet = [...new Set(sorties.map(({ track }) => track.aircraft))].sort(byName);
  const step = 60 * (STEPS_MIN.find((minutes) => duration_s / (60 * minutes) < MOST_TICKS) ?? duration_s / 60);
  const ticks = Array.from({ length: Math.floor((0.95 * duration_s) / step) + 1 }, (_, index) => index * step);
  return (
    <div className="timeline" role="group" aria-label={t.plan.views.timeline}>
      {fleet.map((aircraft) => (
        <div key={aircraft} className={`lane ${colourClass(aircraft)}`}>
          <b>{aircraft}</b>
          <div>
            {sorties.map(
              (sortie, index) =>
                sortie.track.aircraft === aircraft && (
                  <Bar key={index} sortie={sortie} index={index} total={duration_s} />
                ),
            )}
          </div>
        </div>
      ))}
      <div className="lane axis">
        <b />
        <div>
          {ticks.map((tick) => (
            <small key={tick} style={{ left: `${(100 * tick) / duration_s}%` }}>
              {tick === 0 ? 0 : duration(tick)}
            </small>
          ))}
        </div>
      </div>
    </div>
  );
}
