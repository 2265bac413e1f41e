import { CloudDownload, MapPin, Minus, Mountain, OctagonAlert, TriangleAlert } from "lucide-react";
import type { Problem } from "../api/generated";
import { Button } from "../components/Button";
import { t } from "../messages";
import { markPlace } from "../state/editor";
import { pickTool } from "../state/sketch";
import { loadElevation } from "./files";
import { ICONS } from "./icons";
import { setGround } from "./SettingsPanel";

const MOST = 50;

const CURES = {
  scan: [ICONS.scan, () => pickTool("scan")],
  waypoint: [ICONS.waypoint, () => pickTool("waypoint")],
  launch_site: [ICONS.launch_site, () => pickTool("launch_site")],
  flat: [Minus, () => setGround("flat")],
  tiles: [CloudDownload, () => setGround("tiles")],
  elevation: [Mountain, loadElevation],
} as const;

/** The way forward from each problem that a beginner meets. */
const OFFERED: Partial<Record<string, (keyof typeof CURES)[]>> = {
  no_work: ["scan", "waypoint"],
  no_launch_site: ["launch_site"],
  ground_unknown: ["flat", "tiles", "elevation"],
  terrain_unknown: ["elevation"],
  terrain_too_coarse: ["elevation"],
};

function ProblemRow({ problem: { code, message, severity, at } }: { problem: Problem }) {
  const Icon = severity === "blocking" ? OctagonAlert : TriangleAlert;
  const gist = t.problems[code];
  const text = gist ? (
    <>
      {gist} <small lang="en">{message}</small>
    </>
  ) : (
    message
  );
  return (
    <li className={severity} data-code={code}>
      <Icon role="img" aria-label={t.plan.severity[severity]} aria-hidden={false} />
      {at ? (
        <button type="button" className="place" title={t.plan.showPlace} onClick={() => markPlace(at)}>
          {text} <MapPin />
        </button>
      ) : (
        <p>{text}</p>
      )}
      {OFFERED[code]?.map((cure) => (
        <Button key={cure} icon={CURES[cure][0]} onClick={CURES[cure][1]}>
          {t.plan.cures[cure]}
        </Button>
      ))}
    </li>
  );
}

export function Problems({ problems }: { problems: Problem[] }) {
  return (
    <ul className="problems" tabIndex={0} aria-label={t.plan.views.problems}>
      {problems.slice(0, MOST).map((problem, index) => (
        <ProblemRow key={index} problem={problem} />
      ))}
      {problems.length > MOST && <li>{t.app.more(problems.length - MOST)}</li>}
    </ul>
  );
}
