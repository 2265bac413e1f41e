import {
  Battery,
  BatteryFull,
  BatteryMedium,
  BatteryWarning,
  Crosshair,
  ShieldCheck,
  WifiOff,
  Wrench,
} from "lucide-react";
import type { LatLon, Order, Telemetry, Worker } from "../api/generated";
import { Figure, ModeBadge, modeOf } from "../components/Badges";
import { Button, IconButton } from "../components/Button";
import { colourClass } from "../lib/colours";
import { duration, length, moment, percent, speed } from "../lib/format";
import { t } from "../messages";
import { useMayAct } from "../state/session";
import { staleness, useStation } from "../state/station";
import { showAircraft } from "./AircraftDialog";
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
  const left = telemetry.remaining_s;
  return (
    <dl>
      <Figure label={t.aircraft.height} value={length(telemetry.above_home_m)} />
      <Figure label={t.aircraft.speed} value={speed(telemetry.speed_m_s)} />
      <Charge level={telemetry.battery_percent} />
      <Figure
        label={t.aircraft.mode}
        value={telemetry.armed ? t.aircraft.modes[telemetry.mode] : t.aircraft.disarmed}
      />
      <Figure
        label={t.aircraft.link}
        value={telemetry.link_lost ? t.aircraft.unlinked : t.aircraft.linked}
        low={telemetry.link_lost}
      />
      <Figure
        label={t.aircraft.fix}
        value={telemetry.has_fix ? t.aircraft.fixed : t.aircraft.unfixed}
        low={!telemetry.has_fix}
      />
      <Figure
        label={t.aircraft.timeLeft}
        value={left === null ? t.aircraft.notFlying : duration(left < 60 ? left : 60 * Math.round(left / 60))}
      />
      {telemetry.wind_m_s !== null && <Figure label={t.settings.wind} value={speed(telemetry.wind_m_s)} />}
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
  const mayAct = useMayAct();
  const { id, live, phase, note, task_id, telemetry, airborne_until } = worker;
  return (
    <div className={`card aircraft-card ${colourClass(id)} ${modeOf(live)} ${stale ? "stale" : ""}`} data-phase={phase}>
      <header>
        <h2 className="clip" title={id}>
          {id}
        </h2>
        <ModeBadge live={live} />
        {telemetry && <IconButton icon={Crosshair} label={t.aircraft.show(id)} onClick={() => onShow(telemetry)} />}
        <IconButton icon={Wrench} label={t.aircraft.setUp(id)} onClick={() => showAircraft(worker)} />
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
        {live !== false && worker.capabilities.unattended_launch === true && (
          <small className="state held">{t.aircraft.unattended.label}</small>
        )}
        {note !== null && <small>{note}</small>}
      </p>
      {telemetry && <Readings telemetry={telemetry} />}
      {mayAct && (
        <footer>
          <Actions worker={worker} />
        </footer>
      )}
    </div>
  );
}
