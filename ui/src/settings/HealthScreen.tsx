import { CircleCheck, LoaderCircle, OctagonAlert, RotateCw, TriangleAlert, Wrench } from "lucide-react";
import { useState } from "react";
import { api } from "../api/client";
import type { Finding } from "../api/generated";
import { confirmDanger } from "../components/ask";
import { Button } from "../components/Button";
import { Failure, Form } from "../components/Dialog";
import { Empty } from "../components/Empty";
import { useFetched } from "../lib/useFetched";
import { t } from "../messages";
import { useMayAct } from "../state/session";
import { useStation } from "../state/station";

function FindingCard({ finding, onRepaired }: { finding: Finding; onRepaired: () => void }) {
  const { code, severity, message, evidence, remedy, repair } = finding;
  const Icon = severity === "fault" ? OctagonAlert : TriangleAlert;
  const mayAct = useMayAct();
  async function mend() {
    if (!repair) return;
    if (repair.needs_consent && !(await confirmDanger({ title: repair.label, body: remedy, action: t.health.repair })))
      return;
    await api.repair(repair.id);
    onRepaired();
  }
  return (
    <section className={`card finding ${severity}`} data-code={code}>
      <b className="with-icon">
        <Icon />
        {t.health.severities[severity]}
      </b>
      <h3>{message}</h3>
      <p>{remedy}</p>
      {evidence && <p className="evidence">{evidence}</p>}
      {repair && mayAct && <Form action={repair.label} icon={Wrench} failed={t.health.notRepaired} onSubmit={mend} />}
    </section>
  );
}

function Findings({ onStale }: { onStale: () => void }) {
  const { value: findings, failure } = useFetched(api.health);
  if (failure) return <Failure title={t.health.failed} cause={failure} />;
  if (!findings) {
    return (
      <p className="empty" role="status">
        <LoaderCircle className="spin" />
        {t.health.checking}
      </p>
    );
  }
  if (findings.length === 0) return <Empty icon={CircleCheck} title={t.health.well} hint={t.health.wellHint} />;
  return findings.map((finding, index) => <FindingCard key={index} finding={finding} onRepaired={onStale} />);
}

export function HealthScreen() {
  const [round, setRound] = useState(0);
  const database = useStation((station) => station.database.state);
  const again = () => setRound(round + 1);
  return (
    <div className="screen page health-screen">
      <header className="spread">
        <h2>{t.screens.health}</h2>
        <Button icon={RotateCw} onClick={again}>
          {t.health.again}
        </Button>
      </header>
      <Findings key={`${round} ${database}`} onStale={again} />
    </div>
  );
}
