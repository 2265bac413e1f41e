import { Drone } from "lucide-react";
import { useState } from "react";
import type { LatLon, Worker } from "../api/generated";
import { Empty } from "../components/Empty";
import { VirtualList } from "../components/VirtualList";
import { byName } from "../lib/format";
import { t } from "../messages";
import { isOver, shownJob, useStation } from "../state/station";
import { AircraftCard } from "./AircraftCard";
import { Alerts } from "./Alerts";
import { FlyMap } from "./FlyMap";
import { JobResult } from "./JobResult";
import { JobList } from "./Jobs";
import { TaskBoard } from "./TaskBoard";
import { useJobMap } from "./useJobMap";

// Real aircraft come first. Beyond that the order is fixed, so that no button moves under the pointer.
const inOrder = (a: Worker, b: Worker) => Number(a.live === false) - Number(b.live === false) || byName(a.id, b.id);

function Fleet({ onShow, hint }: { onShow: (place: LatLon) => void; hint: boolean }) {
  const workers = useStation((state) => state.workers).toSorted(inOrder);
  if (workers.length === 0) return hint && <Empty icon={Drone} title={t.aircraft.none} hint={t.aircraft.noneHint} />;
  return (
    <VirtualList
      className="cards"
      label={t.aircraft.title}
      count={workers.length}
      rowHeight={168}
      measured
      keyOf={(index) => workers[index]?.id ?? index}
    >
      {(index) => workers[index] && <AircraftCard worker={workers[index]} onShow={onShow} />}
    </VirtualList>
  );
}

export function FlyScreen() {
  const job = useStation(shownJob);
  const view = useJobMap(job);
  const [spot, setSpot] = useState<LatLon | null>(null);
  const show = ({ lat, lon }: LatLon) => setSpot({ lat, lon });
  const over = job !== undefined && isOver(job);
  return (
    <div className="screen fly-screen">
      <div className="jobs">
        <JobList />
        <Alerts onShow={show} />
      </div>
      <FlyMap job={job} view={view} spot={spot} />
      <div className="fleet">
        <Fleet hint={!over} onShow={show} />
        {over && <JobResult job={job} view={view} />}
      </div>
      <TaskBoard job={job} />
    </div>
  );
}
