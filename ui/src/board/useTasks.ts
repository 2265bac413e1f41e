import { useCallback, useEffect, useMemo, useState } from "react";
import { api } from "../api/client";
import type { TaskRow } from "../api/generated";
import { causeOf } from "../state/notices";
import { useStation } from "../state/station";

/** As the station's query names them. An empty text lets everything through. */
export type Filter = Record<"job" | "status" | "task_type" | "live" | "worker", string>;

const PAGE = 1000;

function passes(task: TaskRow, filter: Filter): boolean {
  const { job_id: job, status, task_type, live, assigned_to: worker } = task;
  const own = { job, status, task_type, live, worker };
  return (Object.keys(filter) as (keyof Filter)[]).every((name) => ["", String(own[name])].includes(filter[name]));
}

interface Fetched {
  /** The filter and connection that these rows belong to. */
  key: string;
  rows: TaskRow[];
  complete: boolean;
  failure?: string;
}

/** The tasks that pass a filter, newest first: fetched a page ahead of the reader, and kept up by the pushed board. */
export function useTasks(filter: Filter) {
  const key = JSON.stringify([filter, useStation((station) => station.epoch)]);
  const pushed = useStation((station) => station.tasks);
  const [fetched, setFetched] = useState<Fetched>({ key, rows: [], complete: false });
  const [reached, setReached] = useState(0);
  if (fetched.key !== key) setFetched({ key, rows: [], complete: false });

  const hungry = !fetched.complete && !fetched.failure && reached + PAGE / 2 > fetched.rows.length;
  useEffect(() => {
    if (!hungry) return;
    let current = true;
    api.tasks({ ...filter, newest: true, limit: PAGE, after: fetched.rows.at(-1)?.id }).then(
      (page) => current && setFetched({ ...fetched, rows: fetched.rows.concat(page), complete: page.length === 0 }),
      (error: unknown) => current && setFetched({ ...fetched, failure: causeOf(error) }),
    );
    return () => void (current = false);
  }, [hungry, fetched, filter]);

  const rows = useMemo(() => {
    const live = new Set(pushed.map(({ id }) => id));
    const oldest = fetched.complete ? 0 : (fetched.rows.at(-1)?.id ?? Infinity);
    const fresh = pushed.filter((task) => task.id >= oldest && passes(task, filter));
    return fetched.rows
      .filter(({ id }) => !live.has(id))
      .concat(fresh)
      .sort((a, b) => b.id - a.id);
  }, [fetched, pushed, filter]);

  const onRange = useCallback((_: number, last: number) => setReached(last), []);
  return { rows, complete: fetched.complete, failure: fetched.failure, onRange };
}
