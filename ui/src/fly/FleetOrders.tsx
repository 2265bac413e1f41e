import { ArrowDownToLine, Hand, House, Pause, Play, PlaneTakeoff, WifiOff } from "lucide-react";
import { useShallow } from "zustand/shallow";
import { ModeBadge } from "../components/Badges";
import { Button } from "../components/Button";
import { t } from "../messages";
import { showScreen, useStation } from "../state/station";
import { orderAll } from "./orders";

export const ORDER_ICONS = { hold: Pause, resume: Play, return: House, land: ArrowDownToLine, clear: PlaneTakeoff };

/** Who is in the air, who needs a person, and the orders for all of them. It is on every screen. */
export function FleetOrders() {
  const { live, simulated, lost, waiting, anyone } = useStation(
    useShallow(({ workers }) => {
      const flying = workers.filter(({ phase, lost }) => phase === "flying" && !lost);
      return {
        live: flying.filter((worker) => worker.live !== false).length,
        simulated: flying.filter((worker) => worker.live === false).length,
        lost: workers.filter((worker) => worker.lost && worker.airborne_until !== null).length,
        waiting: workers.filter((worker) => worker.phase === "awaiting_clearance" && !worker.lost).length,
        anyone: workers.some((worker) => !worker.lost),
      };
    }),
  );
  return (
    <div className="fleet-orders">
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
      {(["hold", "resume", "return"] as const).map((order) => (
        <Button key={order} icon={ORDER_ICONS[order]} disabled={!anyone} onClick={() => orderAll(order)}>
          {t.orders.all[order]}
        </Button>
      ))}
    </div>
  );
}
