import { FlaskConical, LoaderCircle } from "lucide-react";
import { useState } from "react";
import { api } from "../api/client";
import { Button } from "../components/Button";
import { NumberField, settleFields } from "../components/Field";
import { duration } from "../lib/format";
import { t } from "../messages";
import { currentMission, useEditor, useMission } from "../state/editor";
import { attempt, dismiss } from "../state/notices";
import { usePreview } from "../state/preview";
import { stationInfo } from "../state/session";
import { boardIsCurrent, showJob, useStation } from "../state/station";

const DEFAULT_SPEEDUP = 20;

export function Rehearse() {
  const { max_speedup, max_simulators } = stationInfo();
  const [speedup, setSpeedup] = useState(Math.min(DEFAULT_SPEEDUP, max_speedup));
  const [chosenCount, setChosenCount] = useState<number | null>(null);
  const [posting, setPosting] = useState(false);
  const { preview, pending, unplannable } = usePreview();
  const aircraft = useMission().settings.fleet.reduce((sum, { count }) => sum + count, 0);
  const drawing = useEditor((state) => state.tool !== null);
  const connected = useStation(boardIsCurrent);

  const planned = pending ? 0 : new Set(preview?.sorties.map(({ track }) => track.aircraft)).size;
  const count = chosenCount ?? Math.min(planned || aircraft, max_simulators);
  const { obstacles } = t.rehearse;
  const obstacle = drawing ? obstacles.drawing : unplannable ? obstacles.plan : connected ? null : obstacles.database;

  const start = () => {
    if (obstacle !== null || posting || !settleFields()) return;
    setPosting(true);
    dismiss("rehearse");
    const job = api.postJob({ mission: currentMission(), crew: { kind: "own_simulators", count, speedup } });
    attempt("rehearse", t.rehearse.failed, () => job.then(({ id }) => showJob(id)).finally(() => setPosting(false)));
  };

  return (
    <section className="rehearse" aria-label={t.rehearse.title}>
      <NumberField
        name="simulators"
        layout="stacked"
        label={t.rehearse.simulators}
        value={count}
        range={[1, max_simulators]}
        whole
        onChange={setChosenCount}
      />
      <NumberField
        name="speedup"
        layout="stacked"
        label={t.rehearse.speedup}
        unit={t.units.times}
        value={speedup}
        range={[1, max_speedup]}
        onChange={setSpeedup}
      />
      {/* Not `disabled`: pressing it must take the focus from a field, which may be what clears the obstacle. */}
      <Button
        icon={posting ? LoaderCircle : FlaskConical}
        look="primary"
        aria-disabled={obstacle !== null || posting}
        aria-busy={posting}
        onPointerDown={settleFields}
        onClick={start}
      >
        {t.rehearse.action}
      </Button>
      <small className="muted">
        {obstacle ??
          (preview && count >= planned ? t.rehearse.takes(duration(preview.duration_s / speedup)) : t.rehearse.safe)}
      </small>
    </section>
  );
}
