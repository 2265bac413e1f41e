import { BellRing, Check, CheckCheck, MapPin } from "lucide-react";
import { api } from "../api/client";
import type { Alert, LatLon } from "../api/generated";
import { ModeBadge } from "../components/Badges";
import { Button, IconButton } from "../components/Button";
import { moment } from "../lib/format";
import { t } from "../messages";
import { attempt } from "../state/notices";
import { useMayAct } from "../state/session";
import { showScreen, useStation } from "../state/station";

/** One after another, so that a long list never takes the connections that an order needs. */
function acknowledge(alerts: Alert[]) {
  attempt("alert", t.orders.failed(t.alerts.acknowledge), async () => {
    for (const { id } of alerts) await api.acknowledge(id);
  });
}

export function AlertCount() {
  const count = useStation(({ alerts }) => alerts.length);
  if (count === 0) return null;
  return (
    <Button icon={BellRing} look="danger" aria-label={t.alerts.count(count)} onClick={() => showScreen("fly")}>
      {count}
    </Button>
  );
}

/** What nobody has acknowledged yet, newest first. */
export function Alerts({ onShow }: { onShow: (place: LatLon) => void }) {
  const alerts = useStation((station) => station.alerts);
  const mayAct = useMayAct();
  if (alerts.length === 0) return null;
  const row = (alert: Alert) => {
    const { id, at, kind, live, message, lat, lon } = alert;
    return (
      <li key={id}>
        <span className="spread">
          <ModeBadge live={live} />
          <small>{moment(at)}</small>
        </span>
        {t.alerts.kinds[kind] && <b>{t.alerts.kinds[kind]}</b>}
        <p>{message}</p>
        <footer>
          <Button icon={Check} disabled={!mayAct} onClick={() => acknowledge([alert])}>
            {t.alerts.acknowledge}
          </Button>
          {lat !== null && lon !== null && (
            <IconButton icon={MapPin} label={t.plan.showPlace} onClick={() => onShow({ lat, lon })} />
          )}
        </footer>
      </li>
    );
  };
  return (
    <section className="alerts" aria-label={t.alerts.title}>
      <header className="spread">
        <h2 className="with-icon">
          <BellRing />
          {t.alerts.count(alerts.length)}
        </h2>
        <IconButton
          icon={CheckCheck}
          label={t.alerts.acknowledgeAll}
          disabled={!mayAct}
          onClick={() => acknowledge(alerts)}
        />
      </header>
      <ul aria-live="assertive" tabIndex={0}>
        {alerts.map(row)}
      </ul>
    </section>
  );
}
