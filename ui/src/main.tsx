import "@fontsource-variable/inter/wght.css";
import "leaflet/dist/leaflet.css";
import "./styles/theme.css";
import "./styles/controls.css";
import "./styles/display.css";
import "./styles/shell.css";
import "./styles/map.css";
import "./styles/editing.css";
import "./styles/plan.css";
import "./styles/dock.css";
import "./styles/fly.css";
import "./styles/pages.css";

import { RotateCw } from "lucide-react";
import { createRoot } from "react-dom/client";
import { App } from "./App";
import { Button } from "./components/Button";
import { soundAlerts } from "./fly/sound";
import { t } from "./messages";
import { watchFiles } from "./plan/DropTarget";
import { followPreferences } from "./state/look";
import { causeOf } from "./state/notices";
import { startSession } from "./state/session";
import { followStation } from "./state/station";

function showCrash(error: unknown) {
  console.error(error);
  root.render(
    <div className="empty" role="alert">
      <h2>{t.app.crashed}</h2>
      <p>{causeOf(error)}</p>
      <Button icon={RotateCw} look="primary" onClick={() => location.reload()}>
        {t.app.reload}
      </Button>
    </div>,
  );
}

const root = createRoot(document.getElementById("root") ?? document.body, { onUncaughtError: showCrash });

followPreferences();
followStation();
soundAlerts();
void startSession().then(watchFiles);
root.render(<App />);
