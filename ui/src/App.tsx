import { FileUp, LoaderCircle } from "lucide-react";
import { useEffect, useState } from "react";
import { transport } from "./api/client";
import { Banner, Header } from "./components/Header";
import { Notices, QuestionDialog } from "./components/Notices";
import { ConnectionScreen } from "./connection/ConnectionScreen";
import { FlyScreen } from "./fly/FlyScreen";
import { t } from "./messages";
import { takeDropped } from "./plan/files";
import { PlanScreen } from "./plan/PlanScreen";
import { notifyFailure } from "./state/notices";
import { useSession } from "./state/session";
import { useStation } from "./state/station";

function DropTarget() {
  const [over, setOver] = useState(false);
  useEffect(() => {
    const failed = (error: unknown) => notifyFailure("file", t.files.openFailed, error);
    transport.watchDrops({ hovering: setOver, dropped: takeDropped, failed });
  }, []);
  if (!over) return null;
  return (
    <div className="drop-target empty">
      <FileUp />
      <h2>{t.files.dropHere}</h2>
    </div>
  );
}

export function App() {
  const { info, failure } = useSession();
  const screen = useStation((state) => state.screen);
  return (
    <>
      <Header />
      <Banner />
      <main data-screen={screen}>
        {info ? (
          <>
            {/* Always mounted, to keep its view and a shape that is half drawn. */}
            <PlanScreen active={screen === "plan"} />
            {screen === "fly" && <FlyScreen />}
            {screen === "connection" && <ConnectionScreen />}
            <DropTarget />
          </>
        ) : (
          <div className="empty">
            <LoaderCircle className="spin" />
            <p>{failure ?? t.app.loading}</p>
          </div>
        )}
        <Notices />
      </main>
      <QuestionDialog />
    </>
  );
}
