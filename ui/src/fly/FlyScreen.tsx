import { Drone } from "lucide-react";
import { useState } from "react";
import type { LatLon, Worker } from "../api/generated";
import { t } from "../messages";
import { isOver, shownJob, useStation } from "../state/station";
import { AircraftCard } from "./AircraftCard";
import { FlyMap } from "./FlyMap";
import { JobList, JobResult } from "./Jobs";
import { TaskBoard } from "./TaskBoard";
import { useJobMap } from "./useJobMap";

// Real aircraft come first. Beyond that the order is fixed, so that no button moves under the pointer.
const inOrder = (a: Worker, b: Worker) =>
  Number(a.live === false) - Number(b.live === false) || a.id.localeCompare(b.id, t.locale, { numeric: true });

function Fleet({ onShow, hint }: { onShow: (place: LatLon) => void; hint: boolean }) {
  const workers = useStation((state) => state.workers);
  if (workers.length === 0) {
    return (
      hint && (
        <div className="empty">
          <Drone />
          <h2>{t.aircraft.none}</h2>
          <p>{t.aircraft.noneHint}</p>
        </div>
      )
    );
  }
  return (
    <ul className="cards" aria-label={t.aircraft.title}>
      {[...workers].sort(inOrder).map((worker) => (
        <AircraftCard key={worker.id} worker={worker} onShow={onShow} />
      ))}
    </ul>
  );
}

export function FlyScreen() {
  const job = useStation(shownJob);
  const view = useJobMap(job);
  const [spot, setSpot] = useState<LatLon | null>(null);
  const over = job !== undefined && isOver(job);
  return (
    <div className="screen fly-screen">
      <JobList />
      <FlyMap job={job} view={view} spot={spot} />
      <aside className="fleet">
        <Fleet hint={!over} onShow={({ lat, lon }) => setSpot({ lat, lon })} />
        {over && <JobResult job={job} view={view} />}
      </aside>
      <TaskBoard job={job} />
    </div>
  );
}
