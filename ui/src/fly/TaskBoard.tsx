import { CircleCheck, CircleX, Clock, LockOpen, Navigation, type LucideIcon } from "lucide-react";
import { useState } from "react";
import type { Job, TaskRow, TaskStatus } from "../api/generated";
import { ModeBadge, Progress } from "../components/Badges";
import { Button } from "../components/Button";
import { colourClass } from "../lib/colours";
import { distance } from "../lib/format";
import { t } from "../messages";
import { useStation } from "../state/station";
import { releaseRemainder } from "./orders";

const PAGE = 50;

const COLUMNS: { name: keyof typeof t.tasks.columns; icon: LucideIcon; statuses: TaskStatus[] }[] = [
  { name: "pending", icon: Clock, statuses: ["pending"] },
  { name: "assigned", icon: Navigation, statuses: ["assigned"] },
  { name: "completed", icon: CircleCheck, statuses: ["completed"] },
  { name: "failed", icon: CircleX, statuses: ["failed", "timeout", "cancelled"] },
];

const isHeld = (task: TaskRow) => task.held && task.status === "pending";

function standing(task: TaskRow, holderLost: boolean): string {
  const { says } = t.tasks;
  const worker = task.assigned_to ?? "";
  switch (task.status) {
    case "pending":
      if (task.held) return says.held;
      return task.waits_for.length > 0 ? says.waitsFor(task.waits_for) : says.free(task.live);
    case "assigned":
      if (holderLost) return says.lost(worker);
      return task.launched ? says.flying(worker) : says.onGround(worker);
    case "completed":
      return says.completed(worker, distance(task.flown_m));
    case "failed":
    case "timeout":
    case "cancelled":
      return says[task.status];
  }
}

function TaskCard({ task }: { task: TaskRow }) {
  const holderLost = useStation(({ workers }) => workers.some(({ id, lost }) => lost && id === task.assigned_to));
  return (
    <li className={`task ${colourClass(task.assigned_to ?? task.planned_for)}`} data-status={task.status}>
      <span className="spread">
        <span className="clip">
          <b>{t.tasks.name(task.id)}</b> <small>{t.plan.sortieShort(task.planned_for, task.sortie)}</small>
        </span>
        <ModeBadge live={task.live} />
      </span>
      <small>
        {task.remainder_of !== null && `${t.tasks.remainderOf(task.remainder_of)} `}
        {standing(task, holderLost)}
      </small>
      {task.error_msg !== null && task.status !== "completed" && <small className="cause">{task.error_msg}</small>}
      {task.status === "assigned" && <Progress of={task} />}
      {isHeld(task) && (
        <Button icon={LockOpen} onClick={() => releaseRemainder(task)}>
          {t.tasks.release}
        </Button>
      )}
    </li>
  );
}

function Column({ column: { name, icon: Icon }, tasks }: { column: (typeof COLUMNS)[number]; tasks: TaskRow[] }) {
  const [limit, setLimit] = useState(PAGE);
  return (
    <section className="column">
      <h2 className="with-icon">
        <Icon className={tasks.length > 0 ? `state ${name}` : ""} />
        {t.tasks.columns[name]}
        <span className="count">{tasks.length}</span>
      </h2>
      <ul>
        {tasks.slice(0, limit).map((task) => (
          <TaskCard key={task.id} task={task} />
        ))}
        {tasks.length > limit && (
          <li>
            <Button look="quiet" onClick={() => setLimit(limit + PAGE)}>
              {t.app.more(tasks.length - limit)}
            </Button>
          </li>
        )}
      </ul>
    </section>
  );
}

/** One job's tasks by state. Those that wait for a person come first. */
export function TaskBoard({ job }: { job: Job | undefined }) {
  const tasks = useStation((state) => state.tasks)
    .filter(({ job_id }) => job_id === job?.id)
    .sort((a, b) => Number(isHeld(b)) - Number(isHeld(a)));
  return (
    <div className="board" role="group" aria-label={t.tasks.title}>
      {COLUMNS.map((column) => (
        <Column
          key={column.name}
          column={column}
          tasks={tasks.filter(({ status }) => column.statuses.includes(status))}
        />
      ))}
    </div>
  );
}
