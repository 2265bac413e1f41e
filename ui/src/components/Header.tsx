import { DatabaseZap, HeartPulse, ListChecks, LoaderCircle, Map, Navigation, Settings, Unplug } from "lucide-react";
import { FleetOrders } from "../fly/FleetOrders";
import { t } from "../messages";
import { showScreen, useStation } from "../state/station";
import { Button } from "./Button";
import { Tabs } from "./Tabs";

export const SCREENS = { plan: Map, fly: Navigation, board: ListChecks, health: HeartPulse, settings: Settings };

export function Header() {
  const screen = useStation((state) => state.screen);
  const starting = useStation(({ lost, database }) => !lost && database.state === "starting");
  return (
    <header className="header">
      <h1>
        <img src="/icon.svg" alt="" />
        {t.app.name}
      </h1>
      <nav>
        <Tabs icons={SCREENS} labels={t.screens} current={screen} onPick={showScreen} />
      </nav>
      {starting && (
        <span className="with-icon muted" role="status">
          <LoaderCircle className="spin" />
          {t.database.starting}
        </span>
      )}
      <FleetOrders />
    </header>
  );
}

/** Says that the station or its database is out of reach, for as long as it is. */
export function Banner() {
  const lost = useStation((state) => state.lost);
  const database = useStation((state) => state.database);
  if (!lost && database.state !== "unavailable") return null;
  return (
    <div className="banner" role="alert">
      {lost ? <Unplug /> : <DatabaseZap />}
      <p>
        <strong>{lost ? t.database.stationLost : t.database.lost}</strong> {t.database.retrying}
        {!lost && database.state === "unavailable" && <small>{database.message}</small>}
      </p>
      {!lost && (
        <Button icon={HeartPulse} onClick={() => showScreen("health")}>
          {t.health.findCause}
        </Button>
      )}
    </div>
  );
}
