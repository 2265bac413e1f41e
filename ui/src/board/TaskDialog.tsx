import { LockOpen, Map } from "lucide-react";
import { api } from "../api/client";
import type { TaskRow } from "../api/generated";
import { Figure, ModeBadge } from "../components/Badges";
import { Button } from "../components/Button";
import { Dialog, Failure } from "../components/Dialog";
import { releaseRemainder } from "../fly/orders";
import { distance, moment } from "../lib/format";
import { useFetched } from "../lib/useFetched";
import { t } from "../messages";
import { showDialog } from "../state/dialogs";
import { useMayAct } from "../state/session";
import { showJob, useStation } from "../state/station";
import { isHeld, useStanding } from "./standing";

const MOST_LINKS = 20;

function Links({ title, tasks }: { title: string; tasks: TaskRow[] }) {
  if (tasks.length === 0) return null;
  return (
    <section className="links">
      <h3>{title}</h3>
      {tasks.slice(0, MOST_LINKS).map((task) => (
        <Button key={task.id} onClick={() => showTask(task)}>
          {t.tasks.name(task.id)} <small>{t.tasks.statuses[task.status]}</small>
        </Button>
      ))}
      {tasks.length > MOST_LINKS && t.app.more(tasks.length - MOST_LINKS)}
    </section>
  );
}

function History({ task }: { task: TaskRow }) {
  const { value: entries, failure } = useFetched(() => api.log({ task: task.id }), `${task.status} ${task.launched}`);
  const states: Partial<Record<string, string>> = {
    ...t.tasks.statuses,
    raised: t.alerts.title,
    acknowledged: t.alerts.acknowledged,
  };
  if (failure) return <Failure cause={failure} />;
  return (
    <ul className="history" tabIndex={0} aria-label={t.tasks.history}>
      {entries?.map(({ id, at, state, worker_id, detail }) => (
        <li key={id}>
          <small>{moment(at)}</small>
          <b>{states[state] ?? state}</b>
          <span>{[worker_id, detail].filter(Boolean).join(" · ")}</span>
        </li>
      ))}
    </ul>
  );
}

function TaskDialog({ opened, close }: { opened: TaskRow; close: () => void }) {
  const tasks = useStation((station) => station.tasks);
  const task = tasks.find(({ id }) => id === opened.id) ?? opened;
  const onBoard = useStation(({ jobs }) => jobs.some(({ id }) => id === task.job_id));
  const standing = useStanding(task);
  const mayAct = useMayAct();
  const { heads, links } = t.tasks;
  const toJob = () => {
    close();
    showJob(task.job_id);
  };
  return (
    <Dialog title={t.tasks.name(task.id)} badge={<ModeBadge live={task.live} />} wide onClose={close}>
      <p>
        <b>{standing}</b>
        {task.waiting && task.waiting !== standing && ` · ${task.waiting}`}
      </p>
      {task.error_msg && task.error_msg !== standing && <Failure cause={task.error_msg} />}
      <dl className="spread">
        <Figure label={heads.job} value={task.job_id} />
        <Figure label={t.profile.sortie} value={t.plan.sortie(task.planned_for, task.sortie)} />
        <Figure label={heads.pattern} value={t.shapes.uses[task.task_type]} />
        <Figure label={heads.flown} value={t.jobs.result.outOf(distance(task.flown_m), distance(task.route_m))} />
      </dl>
      <Links title={links.waitsFor} tasks={tasks.filter(({ id }) => task.waits_for.includes(id))} />
      <Links title={links.holdsUp} tasks={tasks.filter(({ waits_for }) => waits_for.includes(task.id))} />
      <Links title={links.restOf} tasks={tasks.filter(({ id }) => id === task.remainder_of)} />
      <Links title={links.continuedBy} tasks={tasks.filter(({ remainder_of }) => remainder_of === task.id)} />
      <h3>{t.tasks.history}</h3>
      <History task={task} />
      <footer>
        <Button onClick={close}>{t.app.close}</Button>
        {onBoard && (
          <Button icon={Map} onClick={toJob}>
            {t.shapes.show}
          </Button>
        )}
        {isHeld(task) && mayAct && (
          <Button icon={LockOpen} look="primary" onClick={() => releaseRemainder(task)}>
            {t.tasks.release}
          </Button>
        )}
      </footer>
    </Dialog>
  );
}

export const showTask = (task: TaskRow) => void showDialog((close) => <TaskDialog opened={task} close={close} />);
