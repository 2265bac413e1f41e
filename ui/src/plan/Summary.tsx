import { LoaderCircle, MapPin, Minus, Mountain, OctagonAlert, RotateCw, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Preview, Problem } from "../api/generated";
import { Figure } from "../components/Badges";
import { Button } from "../components/Button";
import { distance, duration, percent } from "../lib/format";
import { t } from "../messages";
import { currentMission, markPlace, pickTool, type DrawTool } from "../state/editor";
import { requestPlan, usePreview } from "../state/preview";
import { loadElevation } from "./files";
import { USE_ICONS } from "./icons";
import { stateFlatGround } from "./SettingsPanel";
import { Timeline } from "./Timeline";

const MOST_PROBLEMS = 50;

const drawButton = (tool: Exclude<DrawTool, "no_fly">) => (
  <Button key={tool} icon={USE_ICONS[tool]} onClick={() => pickTool(tool)}>
    {t.plan.cures[tool]}
  </Button>
);

/** The way forward from each problem that a beginner meets. */
const CURES: Partial<Record<string, ReactNode>> = {
  no_work: [drawButton("scan"), drawButton("waypoint")],
  no_launch_site: drawButton("launch_site"),
  ground_unknown: (
    <>
      <Button icon={Minus} onClick={stateFlatGround}>
        {t.plan.cures.flat}
      </Button>
      <Button icon={Mountain} onClick={loadElevation}>
        {t.plan.cures.elevation}
      </Button>
    </>
  ),
};

function ProblemRow({ problem: { code, message, severity, at } }: { problem: Problem }) {
  const Icon = severity === "blocking" ? OctagonAlert : TriangleAlert;
  return (
    <li className={severity} data-code={code}>
      <Icon aria-label={t.plan.severity[severity]} aria-hidden={false} />
      {at ? (
        <button type="button" className="place" title={t.plan.showPlace} onClick={() => markPlace(at)}>
          {message} <MapPin />
        </button>
      ) : (
        <p>{message}</p>
      )}
      {CURES[code]}
    </li>
  );
}

function Totals({ preview: { sorties, duration_s } }: { preview: Preview }) {
  const { totals } = t.plan;
  const flown = sorties.reduce((sum, sortie) => sum + sortie.distance_m, 0);
  const battery = sorties.reduce((most, sortie) => Math.max(most, sortie.battery_percent), 0);
  return (
    <dl className="totals">
      <Figure name="time" label={totals.time} value={duration(duration_s)} />
      <Figure name="distance" label={totals.distance} value={distance(flown)} />
      <Figure
        name="aircraft"
        label={totals.aircraft}
        value={new Set(sorties.map(({ track }) => track.aircraft)).size}
      />
      <Figure name="sorties" label={totals.sorties} value={sorties.length} />
      <Figure name="battery" label={totals.battery} value={percent(battery)} />
    </dl>
  );
}

export function Summary() {
  const { preview, pending, failure } = usePreview();
  const planned = preview?.sorties.length ? preview : null;
  const problems = preview?.problems ?? [];
  return (
    <section className="summary" aria-label={t.plan.title} aria-busy={pending}>
      {planned && (
        <div className="planned">
          <Totals preview={planned} />
          <Timeline preview={planned} />
        </div>
      )}
      {problems.length > 0 && (
        <div className="problems">
          <h2>{planned ? t.plan.warnings(problems.length) : t.plan.blocked}</h2>
          <ul>
            {problems.slice(0, MOST_PROBLEMS).map((problem, index) => (
              <ProblemRow key={index} problem={problem} />
            ))}
            {problems.length > MOST_PROBLEMS && <li>{t.app.more(problems.length - MOST_PROBLEMS)}</li>}
          </ul>
        </div>
      )}
      {failure !== null && (
        <div className="empty" role="alert">
          <p>{t.plan.failed(failure)}</p>
          <Button icon={RotateCw} onClick={() => requestPlan(currentMission())}>
            {t.app.retry}
          </Button>
        </div>
      )}
      {pending && (
        <span className="planning with-icon">
          <LoaderCircle className="spin" />
          {t.plan.planning}
        </span>
      )}
    </section>
  );
}
