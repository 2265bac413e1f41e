import { Ban, CircleCheck, CircleX, ClipboardList, Clock, Hand, Map, Navigation } from "lucide-react";
import type { Job, Trail } from "../api/generated";
import { Figure, ModeBadge, modeOf, Progress } from "../components/Badges";
import { Button } from "../components/Button";
import { colourClass } from "../lib/colours";
import { distance, duration, moment, percent } from "../lib/format";
import { t } from "../messages";
import { isOver, showJob, shownJob, showScreen, useStation } from "../state/station";
import { cancelJob } from "./orders";
import type { JobView } from "./useJobMap";

const ICONS = { ready: Clock, in_progress: Navigation, completed: CircleCheck, failed: CircleX, cancelled: Ban };

/** Never 100 while anything is left. */
const share = ({ state, flown_m, route_m }: Job) =>
  percent(state === "completed" ? 100 : Math.min(99, Math.floor((100 * flown_m) / (route_m || 1))));

function JobCard({ job, shown }: { job: Job; shown: boolean }) {
  const held = useStation(({ tasks }) =>
    tasks.some((task) => task.job_id === job.id && task.held && task.status === "pending"),
  );
  const Icon = ICONS[job.state];
  return (
    <li className={`card job ${modeOf(job.live)}`} data-state={job.state} aria-current={shown}>
      <button type="button" onClick={() => showJob(job.id)}>
        <span className="spread">
          <ModeBadge live={job.live} />
          <small>{t.jobs.stamp(job.id, moment(job.created_at))}</small>
        </span>
        <b className="clip" title={job.name}>
          {job.name}
        </b>
        <span className="spread">
          <span className={`with-icon state ${job.state}`}>
            <Icon />
            {t.jobs.states[job.state]}
          </span>
          {share(job)}
        </span>
        {!isOver(job) && <Progress of={job} />}
        {held && (
          <span className="with-icon state held">
            <Hand />
            {t.jobs.needsDecision}
          </span>
        )}
      </button>
      {shown && !isOver(job) && (
        <Button icon={Ban} onClick={() => cancelJob(job)}>
          {t.jobs.cancel}
        </Button>
      )}
    </li>
  );
}

const backToPlan = (
  <Button icon={Map} onClick={() => showScreen("plan")}>
    {t.jobs.toPlan}
  </Button>
);

export function JobList() {
  const jobs = useStation((state) => state.jobs);
  const shown = useStation(shownJob);
  return (
    <aside className="jobs">
      {jobs.length === 0 ? (
        <div className="empty">
          <ClipboardList />
          <h2>{t.jobs.none}</h2>
          <p>{t.jobs.noneHint}</p>
          {backToPlan}
        </div>
      ) : (
        <ul className="cards" aria-label={t.jobs.title}>
          {jobs.map((job) => (
            <JobCard key={job.id} job={job} shown={job === shown} />
          ))}
        </ul>
      )}
    </aside>
  );
}

const landing = ({ points }: Trail) => points.at(-1)?.time_s ?? 0;
const airTime = (flights: Trail[]) =>
  flights.reduce((sum, flight) => sum + landing(flight) - (flight.points[0]?.time_s ?? 0), 0);

/** How a finished job went. It stands where its simulators were, which leave the board with it. */
export function JobResult({ job, view }: { job: Job; view: JobView | null }) {
  const tasks = useStation((state) => state.tasks).filter(({ job_id }) => job_id === job.id);
  const completed = tasks.filter(({ status }) => status === "completed").length;
  const flights = [...(view?.flights.values() ?? [])];
  const crew = [...new Set(flights.map(({ worker_id }) => worker_id))].sort((a, b) =>
    a.localeCompare(b, t.locale, { numeric: true }),
  );
  const Icon = ICONS[job.state];
  const { result } = t.jobs;
  return (
    <section className="result" data-state={job.state}>
      <Icon className={`state ${job.state}`} />
      <h2>{result.title(job.live, t.jobs.states[job.state])}</h2>
      <p className="muted">{job.name}</p>
      {job.reason !== null && <p>{job.reason}</p>}
      <dl>
        <Figure label={result.tasks} value={result.outOf(String(completed), String(tasks.length))} />
        <Figure
          label={t.jobs.flown}
          value={
            job.state === "completed"
              ? distance(job.flown_m)
              : result.outOf(distance(job.flown_m), distance(job.route_m))
          }
        />
        {flights.length > 0 && <Figure label={result.time} value={duration(Math.max(...flights.map(landing)))} />}
        {job.finished_at !== null && <Figure label={result.ended} value={moment(job.finished_at)} />}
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
      {backToPlan}
    </section>
  );
}
