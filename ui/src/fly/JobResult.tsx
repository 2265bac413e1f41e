import { Printer } from "lucide-react";
import type { Job, Trail } from "../api/generated";
import { Figure } from "../components/Badges";
import { Button } from "../components/Button";
import { colourClass } from "../lib/colours";
import { byName, distance, duration, moment } from "../lib/format";
import { t } from "../messages";
import { useStation } from "../state/station";
import { JOB_ICONS } from "./Jobs";
import type { JobView } from "./useJobMap";

const landing = ({ points }: Trail) => points.at(-1)?.time_s ?? 0;
const airTime = (flights: Trail[]) =>
  flights.reduce((sum, flight) => sum + landing(flight) - (flight.points[0]?.time_s ?? 0), 0);

/** How a finished job went. It stands where its simulators were, which leave the board with it. */
export function JobResult({ job, view }: { job: Job; view: JobView | null }) {
  const tasks = useStation((state) => state.tasks).filter(({ job_id }) => job_id === job.id);
  // A task that was cut short and its remainder are one piece of work.
  const pieces = tasks.filter(({ remainder_of }) => remainder_of === null).length;
  const completed = tasks.filter(({ status }) => status === "completed").length;
  const flights = [...(view?.flights.values() ?? [])];
  const crew = [...new Set(flights.map(({ worker_id }) => worker_id))].sort(byName);
  const Icon = JOB_ICONS[job.state];
  const { result } = t.jobs;
  return (
    <section className="result" data-state={job.state} tabIndex={0} aria-label={result.report}>
      <Icon className={`state ${job.state}`} />
      <h2>{result.title(job.live, t.jobs.states[job.state])}</h2>
      <p className="muted">
        {job.name} · {t.jobs.name(job.id)}
      </p>
      {job.reason !== null && <p>{job.reason}</p>}
      <dl>
        <Figure label={result.tasks} value={result.outOf(String(completed), String(pieces))} />
        <Figure
          label={t.jobs.flown}
          value={
            job.state === "completed"
              ? distance(job.flown_m)
              : result.outOf(distance(job.flown_m), distance(job.route_m))
          }
        />
        {flights.length > 0 && <Figure label={result.time} value={duration(Math.max(...flights.map(landing)))} />}
        {job.finished_at !== null && <Figure label={result.ended} value={moment(job.finished_at, { dated: true })} />}
      </dl>
      <ul>
        {crew.map((id) => {
          const own = flights.filter(({ worker_id }) => worker_id === id);
          return (
            <li key={id} className={`spread ${colourClass(id)}`}>
              <b className="swatch clip">{id}</b>
              <span className="muted">{result.flights(own.length, duration(airTime(own)))}</span>
            </li>
          );
        })}
      </ul>
      <Button icon={Printer} onClick={() => print()}>
        {result.print}
      </Button>
    </section>
  );
}
