import { create } from "zustand";
import { transport } from "../api/client";
import type { Alert, DatabaseStatus, Event, Job, TaskRow, Trail, Worker } from "../api/generated";

export type Screen = "plan" | "fly" | "board" | "health" | "settings";

interface Station {
  screen: Screen;
  /** The job that the user picked; without one, the newest is shown. */
  jobId: number | null;
  lost: boolean;
  database: DatabaseStatus;
  /** Counts the times that the board came within reach. What was fetched before may be out of date. */
  epoch: number;
  jobs: Job[];
  tasks: TaskRow[];
  workers: Worker[];
  /** Those that nobody has acknowledged. */
  alerts: Alert[];
  /** Flying workers of whom nothing new has been heard, although their leases may still hold. */
  quiet: string[];
}

const QUIET_MS = 5000;

export const useStation = create<Station>(() => ({
  screen: "plan",
  jobId: null,
  lost: false,
  database: { state: "starting" },
  epoch: 0,
  jobs: [],
  tasks: [],
  workers: [],
  alerts: [],
  quiet: [],
}));

export const showScreen = (screen: Screen) => useStation.setState({ screen });
export const showJob = (jobId: number) => useStation.setState({ jobId, screen: "fly" });
export const boardIsCurrent = ({ lost, database }: Station) => !lost && database.state === "ready";
export const isOver = ({ state }: Job) => state === "completed" || state === "failed" || state === "cancelled";
export const isComing = ({ state }: Job) => state === "created" || state === "preparing";

export const shownJob = ({ jobs, jobId }: Station) =>
  jobs.find((job) => job.id === jobId) ?? jobs.find((job) => !isComing(job)) ?? jobs.at(-1);

/** Why a worker's figures cannot be trusted, if they cannot. */
export function staleness(station: Station, worker: Worker): "lost" | "link" | "stale" | null {
  if (worker.lost) return "lost";
  if (worker.telemetry?.link_lost) return "link";
  return !boardIsCurrent(station) || station.quiet.includes(worker.id) ? "stale" : null;
}

const trailListeners = new Set<(trails: Trail[]) => void>();

export function onTrails(listener: (trails: Trail[]) => void): () => void {
  trailListeners.add(listener);
  return () => trailListeners.delete(listener);
}

// Timed by this computer's clock, which need not agree with the database's.
let heard = new Map<string, { heartbeat: string; at: number }>();

function hear(workers: Worker[]) {
  heard = new Map(
    workers.map(({ id, last_heartbeat: heartbeat }) => {
      const last = heard.get(id);
      return [id, last?.heartbeat === heartbeat ? last : { heartbeat, at: performance.now() }];
    }),
  );
}

function noteQuiet() {
  const { workers, quiet: before } = useStation.getState();
  const quiet = workers
    .filter(({ id, phase }) => phase === "flying" && performance.now() - (heard.get(id)?.at ?? 0) > QUIET_MS)
    .map(({ id }) => id);
  if (quiet.join() !== before.join()) useStation.setState({ quiet });
}

function apply(event: Event) {
  switch (event.kind) {
    case "database":
      useStation.setState(({ epoch }) => ({
        lost: false,
        database: event.status,
        epoch: event.status.state === "ready" ? epoch + 1 : epoch,
      }));
      break;
    case "board":
      useStation.setState({ jobs: event.jobs, tasks: event.tasks });
      break;
    case "workers":
      hear(event.workers);
      useStation.setState({ workers: event.workers });
      noteQuiet();
      break;
    case "alerts":
      useStation.setState({ alerts: event.alerts });
      break;
    case "trails":
      for (const listener of trailListeners) listener(event.trails);
  }
}

export function followStation() {
  transport.listen(apply, () => useStation.setState({ lost: true }));
  setInterval(noteQuiet, 1000);
}
