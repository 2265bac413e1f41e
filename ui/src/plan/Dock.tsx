import {
  ChartGantt,
  ChartSpline,
  CircleCheck,
  ListOrdered,
  LoaderCircle,
  OctagonAlert,
  RotateCw,
  TriangleAlert,
} from "lucide-react";
import { useState } from "react";
import type { Preview, SortiePreview } from "../api/generated";
import { Figure } from "../components/Badges";
import { Button } from "../components/Button";
import { Empty } from "../components/Empty";
import { whenSettled } from "../components/Field";
import { Tabs } from "../components/Tabs";
import { amount, distance, duration } from "../lib/format";
import { t } from "../messages";
import { currentMission } from "../state/editor";
import { requestPlan, usePreview } from "../state/preview";
import { Launch } from "./Launch";
import { PointTable } from "./PointTable";
import { Problems } from "./Problems";
import { Profile } from "./Profile";
import { Timeline } from "./Timeline";

type View = keyof typeof t.plan.views;

function Totals({ preview: { sorties, duration_s } }: { preview: Preview }) {
  const { totals } = t.plan;
  const sum = (part: (sortie: SortiePreview) => number) => sorties.reduce((total, sortie) => total + part(sortie), 0);
  const [photos, litres] = [sum(({ photos }) => photos), sum(({ litres }) => litres)];
  return (
    <dl className="totals">
      <Figure label={totals.time} value={duration(duration_s)} />
      <Figure label={totals.distance} value={distance(sum(({ distance_m }) => distance_m))} />
      <Figure label={totals.batteries} value={sorties.length} />
      {photos > 0 && <Figure label={totals.photos} value={photos} />}
      {litres > 0 && <Figure label={totals.spray} value={amount(litres, "volume")} />}
    </dl>
  );
}

function Content({ view }: { view: View }) {
  const { preview, failure } = usePreview();
  if (view === "points") return <PointTable />;
  if (failure !== null) {
    return (
      <Empty hint={t.plan.failed(failure)}>
        <Button icon={RotateCw} onClick={() => requestPlan(currentMission())}>
          {t.app.retry}
        </Button>
      </Empty>
    );
  }
  if (!preview) return null;
  if (view === "timeline") return <Timeline preview={preview} />;
  if (view === "profile") return <Profile preview={preview} />;
  return preview.problems.length > 0 ? <Problems problems={preview.problems} /> : <Empty hint={t.plan.noProblems} />;
}

/** The plan under the map. While there is none, what stands in its way is shown in its place. */
export function Dock() {
  const { preview, pending } = usePreview();
  const [picked, setPicked] = useState<View>("timeline");
  const blocked = preview?.sorties.length === 0;
  const problems = preview?.problems.length ?? 0;
  const view = blocked && picked !== "points" ? "problems" : picked;
  const icons = {
    timeline: ChartGantt,
    profile: ChartSpline,
    points: ListOrdered,
    problems: blocked ? OctagonAlert : problems > 0 ? TriangleAlert : CircleCheck,
  };
  return (
    <div className="dock">
      <section className="summary" aria-label={t.plan.title} aria-busy={pending} data-view={view}>
        <header data-problems={blocked ? "blocking" : problems > 0 ? "warning" : "none"}>
          <Tabs
            icons={icons}
            labels={t.plan.views}
            counts={{ problems }}
            current={view}
            onPick={(name) => whenSettled(() => setPicked(name))}
          />
          {pending && (
            <LoaderCircle className="spin planning" role="img" aria-label={t.plan.planning} aria-hidden={false} />
          )}
          {preview && (blocked ? <b className="state failed">{t.plan.blocked}</b> : <Totals preview={preview} />)}
        </header>
        <Content view={view} />
      </section>
      <Launch />
    </div>
  );
}
