import { LoaderCircle } from "lucide-react";
import { Fragment, useEffect } from "react";
import { BoardScreen } from "./board/BoardScreen";
import { Banner, Header, SCREENS } from "./components/Header";
import { Notices } from "./components/Notices";
import { ORDER_KEYS } from "./fly/FleetOrders";
import { FlyScreen } from "./fly/FlyScreen";
import { orderAll } from "./fly/orders";
import { listenForKeys, type Shortcut } from "./lib/keys";
import { t } from "./messages";
import { DropTarget } from "./plan/DropTarget";
import { PlanScreen } from "./plan/PlanScreen";
import { HealthScreen } from "./settings/HealthScreen";
import { SettingsScreen } from "./settings/SettingsScreen";
import { showShortcuts } from "./settings/Shortcuts";
import { SignIn } from "./settings/SignIn";
import { useDialogs } from "./state/dialogs";
import { useLook } from "./state/look";
import { useSession } from "./state/session";
import { showScreen, useStation, type Screen } from "./state/station";

const ORDERS: Shortcut[] = [
  [ORDER_KEYS.hold, () => orderAll("hold"), true],
  [ORDER_KEYS.return, () => orderAll("return"), true],
];

const NAVIGATION: Shortcut[] = [
  ...(Object.keys(SCREENS) as Screen[]).map((name, index): Shortcut => [
    `Alt+${index + 1}`,
    () => showScreen(name),
    true,
  ]),
  ["F1", showShortcuts, true],
];

function Screens() {
  const screen = useStation((state) => state.screen);
  useEffect(() => listenForKeys(() => ORDERS, { overDialogs: true }), []);
  useEffect(() => listenForKeys(() => NAVIGATION), []);
  return (
    <main data-screen={screen}>
      {/* Always mounted, to keep its view and a shape that is half drawn. */}
      <PlanScreen active={screen === "plan"} />
      {screen === "fly" && <FlyScreen />}
      {screen === "board" && <BoardScreen />}
      {screen === "health" && <HealthScreen />}
      {screen === "settings" && <SettingsScreen />}
      <DropTarget />
      <Notices />
    </main>
  );
}

export function App() {
  const { info, signedOut, failure } = useSession();
  const wording = useLook((look) => look.wording);
  const dialogs = useDialogs(({ open }) => open);
  if (signedOut) return <SignIn />;
  return (
    <Fragment key={wording}>
      <Header />
      {info ? (
        <>
          <Banner />
          <Screens />
        </>
      ) : (
        <main className="empty">
          <LoaderCircle className="spin" />
          <p>{failure ?? t.app.loading}</p>
        </main>
      )}
      {dialogs.map(({ id, node }) => (
        <Fragment key={id}>{node}</Fragment>
      ))}
    </Fragment>
  );
}
