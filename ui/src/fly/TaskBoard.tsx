import { Hand } from "lucide-react";
import type { Job, TaskRow, TaskStatus } from "../api/generated";
import { isHeld, STATUS_ICONS, useStanding } from "../board/standing";
import { showTask } from "../board/TaskDialog";
import { ModeBadge, Progress } from "../components/Badges";
import { VirtualList } from "../components/VirtualList";
import { colourClass } from "../lib/colours";
import { t } from "../messages";
import { useStation } from "../state/station";

const COLUMNS = ["pending", "assigned", "completed", "failed"] as const;

const columnOf = (status: TaskStatus) => (status === "timeout" || status === "cancelled" ? "failed" : status);

function TaskCard({ task }: { task: TaskRow }) {
  const standing = useStanding(task);
  return (
    <button
      type="button"
      className={`task ${colourClass(task.assigned_to ?? task.planned_for)}`}
      data-status={task.status}
      title={standing}
      onClick={() => showTask(task)}
    >
      <span className="spread">
        <span className="clip">
          <b>{t.tasks.name(task.id)}</b> <small>{t.plan.sortieShort(task.planned_for, task.sortie)}</small>
        </span>
        {isHeld(task) ? (
          <b className="with-icon state held">
            <Hand />
            {t.tasks.decide}
          </b>
        ) : (
          <ModeBadge live={task.live} />
        )}
      </span>
      <small className="clip">{standing}</small>
      {task.status === "assigned" && <Progress of={task} />}
    </button>
  );
}

/** One job's tasks by state. Those that wait for a person come first. */
export function TaskBoard({ job }: { job: Job | undefined }) {
  const tasks = useStation((state) => state.tasks)
    .filter(({ job_id }) => job_id === job?.id)
    .sort((a, b) => Number(isHeld(b)) - Number(isHeld(a)));
  return (
    <div className="board" role="group" aria-label={t.tasks.title}>
      {COLUMNS.map((name) => {
        const own = tasks.filter(({ status }) => columnOf(status) === name);
        const Icon = STATUS_ICONS[name];
        return (
          <section key={name} className="column" data-column={name}>
            <h2 className="with-icon">
              <Icon className={own.length > 0 ? `state ${name}` : ""} />
              {t.tasks.columns[name]}
              <span className="count">{own.length}</span>
            </h2>
            <VirtualList
              label={t.tasks.columns[name]}
              count={own.length}
              rowHeight={46}
              keyOf={(index) => own[index]?.id ?? 0}
            >
              {(index) => own[index] && <TaskCard task={own[index]} />}
            </VirtualList>
          </section>
        );
      })}
    </div>
  );
}
