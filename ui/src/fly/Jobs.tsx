import {
  Ban,
  CalendarClock,
  CircleCheck,
  CirclePause,
  CircleX,
  ClipboardList,
  Clock,
  Hand,
  Hourglass,
  Map,
  Navigation,
  OctagonAlert,
  Pause,
  Play,
  RotateCw,
  type LucideIcon,
} from "lucide-react";
import { api } from "../api/client";
import type { Job, JobState } from "../api/generated";
import { ModeBadge, modeOf, Progress } from "../components/Badges";
import { Button } from "../components/Button";
import { Empty } from "../components/Empty";
import { NumberField } from "../components/Numbers";
import { VirtualList } from "../components/VirtualList";
import { moment, percent } from "../lib/format";
import { t } from "../messages";
import { attempt } from "../state/notices";
import { useMayAct } from "../state/session";
import { isComing, isOver, showJob, shownJob, showScreen, useStation } from "../state/station";
import { changeJob, type JobChange } from "./orders";

export const JOB_ICONS: Record<JobState, LucideIcon> = {
  created: CalendarClock,
  preparing: Hourglass,
  ready: Clock,
  in_progress: Navigation,
  paused: CirclePause,
  blocked: OctagonAlert,
  completed: CircleCheck,
  failed: CircleX,
  cancelled: Ban,
};

const CHANGE_ICONS = { pause: Pause, resume: Play, cancel: Ban, retry: RotateCw };

/** Never 100 while anything is left. */
const share = ({ state, flown_m, route_m }: Job) =>
  percent(state === "completed" ? 100 : Math.min(99, Math.floor((100 * flown_m) / (route_m || 1))));

function changesOf(job: Job): JobChange[] {
  if (isOver(job)) return job.state === "completed" ? [] : ["retry"];
  return [job.state === "paused" ? "resume" : "pause", "cancel"];
}

function Controls({ job }: { job: Job }) {
  return (
    <footer>
      {!isOver(job) && (
        <NumberField
          name="priority"
          label={t.jobs.priority}
          quantity="count"
          range={[-1000, 1000]}
          value={job.priority}
          onChange={(priority) =>
            attempt("order", t.orders.failed(t.jobs.priority), () => api.setPriority(job.id, priority))
          }
        />
      )}
      {changesOf(job).map((change) => (
        <Button key={change} icon={CHANGE_ICONS[change]} onClick={() => changeJob(job, change)}>
          {t.jobs.changes[change]}
        </Button>
      ))}
    </footer>
  );
}

function JobCard({ job, shown }: { job: Job; shown: boolean }) {
  const held = useStation(({ tasks }) =>
    tasks.some((task) => task.job_id === job.id && task.held && task.status === "pending"),
  );
  const mayAct = useMayAct();
  const Icon = JOB_ICONS[job.state];
  return (
    <div className={`card job ${modeOf(job.live)}`} data-state={job.state} data-job={job.id} aria-current={shown}>
      <button type="button" onClick={() => showJob(job.id)}>
        <span className="spread">
          <ModeBadge live={job.live} />
          <small className="clip">{t.jobs.name(job.id, job.parent_id)}</small>
        </span>
        <b className="clip" title={job.name}>
          {job.name}
        </b>
        <span className="spread">
          <span className={`with-icon state ${job.state}`}>
            <Icon />
            {t.jobs.states[job.state]}
          </span>
          {!isComing(job) && share(job)}
        </span>
        {isComing(job) ? job.starts_at && <b>{moment(job.starts_at)}</b> : !isOver(job) && <Progress of={job} />}
        {job.waiting && <small>{job.waiting}</small>}
        {held && (
          <span className="with-icon state held">
            <Hand />
            {t.jobs.needsDecision}
          </span>
        )}
      </button>
      {shown && mayAct && <Controls job={job} />}
    </div>
  );
}

const startOf = ({ starts_at }: Job) => Date.parse(starts_at ?? "");

/** What is flying, what is coming, soonest first, and what is over. */
export function JobList() {
  const jobs = useStation((state) => state.jobs);
  const shown = useStation(shownJob);
  if (jobs.length === 0) {
    return (
      <Empty icon={ClipboardList} title={t.jobs.none} hint={t.jobs.noneHint}>
        <Button icon={Map} onClick={() => showScreen("plan")}>
          {t.jobs.toPlan}
        </Button>
      </Empty>
    );
  }
  const sections: [string, Job[]][] = [
    [t.jobs.sections.now, jobs.filter((job) => !isOver(job) && !isComing(job))],
    [t.jobs.sections.coming, jobs.filter(isComing).sort((a, b) => startOf(a) - startOf(b))],
    [t.jobs.sections.over, jobs.filter(isOver)],
  ];
  const rows = sections.flatMap(([title, own]) => own.map((job, index) => ({ job, title: index === 0 && title })));
  const row = (index: number) => {
    const { job, title } = rows[index] ?? {};
    return (
      <>
        {title && <h2>{title}</h2>}
        {job && <JobCard job={job} shown={job === shown} />}
      </>
    );
  };
  return (
    <VirtualList
      className="cards"
      label={t.jobs.title}
      count={rows.length}
      rowHeight={110}
      measured
      reveal={rows.findIndex(({ job }) => job === shown)}
      keyOf={(index) => rows[index]?.job.id ?? 0}
    >
      {row}
    </VirtualList>
  );
}
