import { useEffect, useState } from "react";
import { api } from "../api/client";
import type { Job, JobMap, Trail } from "../api/generated";
import { RETRY_MS } from "../api/transport";
import { joinTrails, type Flights } from "../lib/trails";
import { boardIsCurrent, isOver, onTrails, useStation } from "../state/station";

export interface JobView extends Omit<JobMap, "flown"> {
  flights: Flights;
}

function follow(id: number, show: (view: JobView) => void): () => void {
  let view: JobView | null = null;
  /** Stretches that came while the map was being fetched. */
  let early: Trail[] = [];
  let retry: ReturnType<typeof setTimeout> | undefined;
  let stopped = false;

  function fetchLater() {
    view = null;
    early = [];
    if (!stopped) retry = setTimeout(fetchMap, RETRY_MS);
  }

  function join(known: JobView, stretches: Trail[]) {
    const { flights, gap } = joinTrails(known.flights, stretches);
    view = { ...known, flights };
    show(view);
    if (gap) fetchLater();
  }

  function fetchMap() {
    api.jobMap(id).then(({ flown, ...rest }) => {
      if (!stopped) join({ ...rest, flights: new Map() }, flown.concat(early));
    }, fetchLater);
  }

  const unsubscribe = onTrails((trails) => {
    const own = trails.filter(({ job_id }) => job_id === id);
    if (!view) early = early.concat(own);
    else if (own.length > 0) join(view, own);
  });
  fetchMap();
  return () => {
    stopped = true;
    clearTimeout(retry);
    unsubscribe();
  };
}

/** A job's mission, plan and flights: fetched, then kept up by the pushed trails. */
export function useJobMap(job: Job | undefined): JobView | null {
  const [shown, setShown] = useState<{ id: number; view: JobView } | null>(null);
  const epoch = useStation((state) => state.epoch);
  const current = useStation(boardIsCurrent);
  const id = job?.id;
  const over = job && isOver(job);
  // Fetched again after a break and at the job's end, since no later stretch would show a gap then.
  useEffect(() => {
    if (id !== undefined && current) return follow(id, (view) => setShown({ id, view }));
  }, [id, current, epoch, over]);
  return shown && shown.id === id ? shown.view : null;
}
