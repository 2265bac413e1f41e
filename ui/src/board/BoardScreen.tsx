import { ListChecks } from "lucide-react";
import { memo, useState } from "react";
import type { TaskRow } from "../api/generated";
import { ModeBadge } from "../components/Badges";
import { Failure } from "../components/Dialog";
import { Empty } from "../components/Empty";
import { Field } from "../components/Field";
import { optionsOf, Select } from "../components/Select";
import { VirtualList } from "../components/VirtualList";
import { distance } from "../lib/format";
import { t } from "../messages";
import { useStation } from "../state/station";
import { STATUS_ICONS, useStanding } from "./standing";
import { showTask } from "./TaskDialog";
import { useTasks, type Filter } from "./useTasks";

const Row = memo(function Row({ task }: { task: TaskRow }) {
  const standing = useStanding(task);
  const Icon = STATUS_ICONS[task.status];
  return (
    <button type="button" className="table-row" data-status={task.status} onClick={() => showTask(task)}>
      <b>{task.id}</b>
      <span>{task.job_id}</span>
      <span>
        <ModeBadge live={task.live} />
      </span>
      <span className={`with-icon state ${task.status}`}>
        <Icon />
        {t.tasks.statuses[task.status]}
      </span>
      <span>{t.shapes.uses[task.task_type]}</span>
      <span className="clip">{task.assigned_to}</span>
      <span>{t.jobs.result.outOf(distance(task.flown_m), distance(task.route_m))}</span>
      <span className="clip muted">{standing}</span>
    </button>
  );
});

function Filters({ filter, onChange }: { filter: Filter; onChange: (filter: Filter) => void }) {
  const jobs = useStation((station) => station.jobs);
  const { heads, any } = t.tasks;
  const lists: [keyof Filter, string, (readonly [string, string])[]][] = [
    ["job", heads.job, jobs.map(({ id, name }) => [String(id), `${id} · ${name}`])],
    ["live", heads.mode, optionsOf({ true: t.mode.live, false: t.mode.rehearsal })],
    ["status", heads.status, optionsOf(t.tasks.statuses)],
    [
      "task_type",
      heads.pattern,
      (["waypoint", "scan", "corridor", "orbit"] as const).map((use) => [use, t.shapes.uses[use]]),
    ],
  ];
  return (
    <>
      {lists.map(([name, label, options]) => (
        <Select
          key={name}
          name={name}
          label={label}
          layout="stacked"
          value={filter[name]}
          options={[["", any], ...options]}
          onChange={(value) => onChange({ ...filter, [name]: value })}
        />
      ))}
      <Field
        name="worker"
        layout="stacked"
        label={heads.aircraft}
        placeholder={any}
        text={filter.worker}
        onCommit={(worker) => onChange({ ...filter, worker: worker.trim() })}
      />
    </>
  );
}

/** Every task that the board has ever held. */
export function BoardScreen() {
  const [filter, setFilter] = useState<Filter>({ job: "", status: "", task_type: "", live: "", worker: "" });
  const { rows, complete, failure, onRange } = useTasks(filter);
  return (
    <div className="screen board-screen">
      <div className="filters">
        <Filters filter={filter} onChange={setFilter} />
        <output className="muted">{t.tasks.count(rows.length, complete)}</output>
      </div>
      <div className="table tasks">
        <div className="table-row head">
          {Object.values(t.tasks.heads).map((head) => (
            <span key={head}>{head}</span>
          ))}
        </div>
        {failure && <Failure cause={failure} />}
        {complete && rows.length === 0 ? (
          <Empty icon={ListChecks} title={t.tasks.none} hint={t.tasks.noneHint} />
        ) : (
          <VirtualList
            key={JSON.stringify(filter)}
            label={t.tasks.title}
            count={rows.length}
            rowHeight={34}
            onRange={onRange}
          >
            {(index) => rows[index] && <Row task={rows[index]} />}
          </VirtualList>
        )}
      </div>
    </div>
  );
}
