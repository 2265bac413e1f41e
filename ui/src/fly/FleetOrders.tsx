import { ArrowDownToLine, Hand, House, Pause, Play, PlaneTakeoff, WifiOff } from "lucide-react";
import { useShallow } from "zustand/shallow";
import { ModeBadge } from "../components/Badges";
import { Button } from "../components/Button";
import { t } from "../messages";
import { useMayAct } from "../state/session";
import { showScreen, useStation } from "../state/station";
import { AlertCount } from "./Alerts";
import { orderAll } from "./orders";

export const ORDER_ICONS = { hold: Pause, resume: Play, return: House, land: ArrowDownToLine, clear: PlaneTakeoff };

export const ORDER_KEYS = { hold: "Alt+H", resume: undefined, return: "Alt+R" };

/** A dialog makes the page behind it inert, so it carries a copy of these, in the same place. */
export function OrdersToAll({ overDialog = false }) {
  // Never greyed out for want of aircraft: without the database, the list of them may be empty or old.
  const usable = useMayAct();
  const anyone = useStation(({ workers, database }) => workers.length > 0 || database.state !== "ready");
  if (overDialog && !(usable && anyone)) return null;
  return (
    <div className="orders-to-all">
      {(["hold", "resume", "return"] as const).map((order) => (
        <Button
          key={order}
          icon={ORDER_ICONS[order]}
          title={ORDER_KEYS[order]}
          aria-keyshortcuts={ORDER_KEYS[order]}
          disabled={!usable}
          onClick={() => orderAll(order)}
        >
          {t.orders.all[order]}
        </Button>
      ))}
    </div>
  );
}

/** Who is in the air, who needs a person, and the orders for all of them. It is on every screen. */
export function FleetOrders() {
  const { live, simulated, lost, waiting } = useStation(
    useShallow(({ workers }) => {
      const flying = workers.filter(({ phase, lost }) => phase === "flying" && !lost);
      return {
        live: flying.filter((worker) => worker.live !== false).length,
        simulated: flying.filter((worker) => worker.live === false).length,
        lost: workers.filter((worker) => worker.lost && worker.airborne_until !== null).length,
        waiting: workers.filter((worker) => worker.phase === "awaiting_clearance" && !worker.lost).length,
      };
    }),
  );
  return (
    <div className="fleet-orders">
      <AlertCount />
      {lost > 0 && (
        <Button icon={WifiOff} look="danger" onClick={() => showScreen("fly")}>
          {t.aircraft.lostCount(lost)}
        </Button>
      )}
      {waiting > 0 && (
        <Button icon={Hand} onClick={() => showScreen("fly")}>
          {t.aircraft.waitingCount(waiting)}
        </Button>
      )}
      {[live, simulated].map(
        (count, index) =>
          count > 0 && (
            <span key={index} className="with-icon">
              <ModeBadge live={index === 0} />
              {t.aircraft.flyingCount(count)}
            </span>
          ),
      )}
      <OrdersToAll />
    </div>
  );
}
