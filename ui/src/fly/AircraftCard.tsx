import { Battery, BatteryFull, BatteryMedium, BatteryWarning, Crosshair, ShieldCheck, WifiOff } from "lucide-react";
import type { LatLon, Order, Telemetry, Worker } from "../api/generated";
import { Figure, ModeBadge, modeOf } from "../components/Badges";
import { Button, IconButton } from "../components/Button";
import { colourClass } from "../lib/colours";
import { metres, moment, percent, speed } from "../lib/format";
import { t } from "../messages";
import { staleness, useStation } from "../state/station";
import { ORDER_ICONS } from "./FleetOrders";
import { confirmDown, orderOne } from "./orders";

const LOW_BATTERY_PERCENT = 25;

function Charge({ level }: { level: number | null }) {
  const low = level !== null && level < LOW_BATTERY_PERCENT;
  const Icon = level === null ? Battery : low ? BatteryWarning : level < 70 ? BatteryMedium : BatteryFull;
  return (
    <div className={`figure ${low ? "low" : ""}`}>
      <dt>{low ? t.aircraft.batteryLow : t.aircraft.battery}</dt>
      <dd className="with-icon">
        <Icon />
        {level === null ? t.aircraft.unknown : percent(level)}
      </dd>
    </div>
  );
}

function Readings({ telemetry }: { telemetry: Telemetry }) {
  return (
    <dl>
      <Figure label={t.aircraft.height} value={metres(telemetry.above_home_m)} />
      <Figure label={t.aircraft.speed} value={speed(telemetry.speed_m_s)} />
      <Charge level={telemetry.battery_percent} />
      <Figure
        label={t.aircraft.mode}
        value={telemetry.armed ? t.aircraft.modes[telemetry.mode] : t.aircraft.disarmed}
      />
    </dl>
  );
}

function Actions({ worker }: { worker: Worker }) {
  if (worker.lost) {
    return (
      worker.airborne_until !== null && (
        <Button icon={ShieldCheck} onClick={() => confirmDown(worker)}>
          {t.aircraft.confirmDown}
        </Button>
      )
    );
  }
  const button = (order: Order) => (
    <Button
      key={order}
      icon={ORDER_ICONS[order]}
      look={order === "clear" ? "danger" : "plain"}
      disabled={order !== "clear" && worker.phase !== "flying" && !worker.telemetry?.armed}
      onClick={() => orderOne(order, worker)}
    >
      {t.orders.names[order]}
    </Button>
  );
  if (worker.phase === "awaiting_clearance") return button("clear");
  return [
    button(worker.telemetry?.mode === "hold" && worker.telemetry.armed ? "resume" : "hold"),
    button("return"),
    button("land"),
  ];
}

export function AircraftCard({ worker, onShow }: { worker: Worker; onShow: (place: LatLon) => void }) {
  const stale = useStation((station) => staleness(station, worker));
  const { id, live, phase, note, task_id, telemetry, airborne_until } = worker;
  return (
    <li className={`card aircraft-card ${colourClass(id)} ${modeOf(live)} ${stale ? "stale" : ""}`} data-phase={phase}>
      <header>
        <h3 className="clip" title={id}>
          {id}
        </h3>
        <ModeBadge live={live} />
        {telemetry && <IconButton icon={Crosshair} label={t.aircraft.show(id)} onClick={() => onShow(telemetry)} />}
      </header>
      {stale && (
        <p className="alarm" role="alert">
          <WifiOff />
          <span>
            <b>{t.aircraft.stale[stale]}.</b> {stale !== "link" && t.aircraft.lastHeard(moment(worker.last_heartbeat))}{" "}
            {worker.lost && airborne_until !== null && t.aircraft.mayBeUp(moment(airborne_until))}
          </span>
        </p>
      )}
      <p className="phase">
        <b>{t.aircraft.phases[phase]}</b>
        {task_id !== null && ` · ${t.tasks.name(task_id)}`}
        {note !== null && <small>{note}</small>}
      </p>
      {telemetry && <Readings telemetry={telemetry} />}
      <footer>
        <Actions worker={worker} />
      </footer>
    </li>
  );
}
