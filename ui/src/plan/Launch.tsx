import { CalendarClock, FlaskConical, LoaderCircle } from "lucide-react";
import { useState } from "react";
import { api } from "../api/client";
import { Button } from "../components/Button";
import { settleFields, whenSettled } from "../components/Field";
import { NumberField } from "../components/Numbers";
import { t } from "../messages";
import { currentMission, useSettings } from "../state/editor";
import { attempt, dismiss } from "../state/notices";
import { usePreview } from "../state/preview";
import { stationInfo, useMayAct } from "../state/session";
import { useSketch } from "../state/sketch";
import { boardIsCurrent, showJob, useStation } from "../state/station";
import { showSchedule } from "./ScheduleDialog";

const DEFAULT_SPEEDUP = 20;

function useObstacle(): string | null {
  const { obstacles } = t.launch;
  const found = [
    !useMayAct() && t.access.viewer,
    useSketch(({ tool }) => tool !== null) && obstacles.drawing,
    usePreview().unplannable && obstacles.plan,
    !useStation(boardIsCurrent) && obstacles.database,
  ];
  return found.find((obstacle) => obstacle !== false) ?? null;
}

/** The two ways from a plan to the board: a rehearsal at once, or a job for real aircraft. */
export function Launch() {
  const { max_speedup, max_simulators } = stationInfo();
  const [speedup, setSpeedup] = useState(Math.min(DEFAULT_SPEEDUP, max_speedup));
  const [chosenCount, setChosenCount] = useState<number | null>(null);
  const [posting, setPosting] = useState(false);
  const { preview, pending } = usePreview();
  const aircraft = useSettings().fleet.reduce((sum, { count }) => sum + count, 0);
  const obstacle = useObstacle();

  const planned = pending ? 0 : new Set(preview?.sorties.map(({ track }) => track.aircraft)).size;
  const count = chosenCount ?? Math.min(planned || aircraft, max_simulators);

  const rehearse = () => {
    setPosting(true);
    dismiss("rehearse");
    const job = api.postJob({ mission: currentMission(), crew: { kind: "own_simulators", count, speedup } });
    attempt("rehearse", t.launch.failed, () => job.then(({ id }) => showJob(id)).finally(() => setPosting(false)));
  };
  // Not `disabled`: pressing one must take the focus from a field, which may be what clears the obstacle.
  const starts = (action: () => void) => ({
    "aria-disabled": obstacle !== null || posting,
    onPointerDown: () => void settleFields(),
    onClick: () => obstacle === null && !posting && whenSettled(action),
  });

  return (
    <section className="launch" aria-label={t.launch.title}>
      <NumberField
        name="simulators"
        layout="stacked"
        label={t.launch.simulators}
        quantity="count"
        value={count}
        range={[1, max_simulators]}
        onChange={setChosenCount}
      />
      <NumberField
        name="speedup"
        layout="stacked"
        label={t.launch.speedup}
        quantity="times"
        value={speedup}
        range={[1, max_speedup]}
        onChange={setSpeedup}
      />
      <Button icon={posting ? LoaderCircle : FlaskConical} look="primary" aria-busy={posting} {...starts(rehearse)}>
        {t.launch.rehearse}
      </Button>
      <Button icon={CalendarClock} {...starts(showSchedule)}>
        {t.launch.schedule}
      </Button>
      <small>{obstacle ?? t.launch.safe}</small>
    </section>
  );
}
