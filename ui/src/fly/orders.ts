import { api } from "../api/client";
import type { Job, Order, TaskRow, Worker } from "../api/generated";
import { t } from "../messages";
import { confirmDanger } from "../components/ask";
import { attempt, notify, notifyDone } from "../state/notices";
import { useStation } from "../state/station";

const topic = "order";

async function send(order: Order, worker_id: string | null) {
  const { workers, warning } = await api.order({ order, worker_id });
  const name = t.orders.names[order];
  if (workers.length > 0) notifyDone(topic, t.orders.sent(name, workers), warning ? [warning] : []);
  else notify({ tone: "warning", topic, title: t.orders.nobody(name), details: warning ? [warning] : undefined });
}

/** An answer holds only for what was asked about, and the board may have moved on under the dialog. */
function checkUnchanged(asked: Worker) {
  const now = useStation.getState().workers.find(({ id }) => id === asked.id);
  const same = now?.task_id === asked.task_id && now.phase === asked.phase && now.lost === asked.lost;
  if (!same) throw new Error(t.orders.changed(asked.id));
}

export function orderOne(order: Order, worker: Worker) {
  attempt(topic, t.orders.failed(t.orders.names[order]), async () => {
    if (order === "clear" || order === "land") {
      if (!(await confirmDanger(t.orders.confirm[order](worker.id), worker.live))) return;
      checkUnchanged(worker);
    }
    await send(order, worker.id);
  });
}

/** Stopping and coming home are never held up by a question. Setting real aircraft moving again is. */
export function orderAll(order: "hold" | "resume" | "return") {
  attempt(topic, t.orders.failed(t.orders.all[order]), async () => {
    const anyLive = useStation.getState().workers.some(({ live, phase }) => live !== false && phase === "flying");
    if (order === "resume" && anyLive && !(await confirmDanger(t.orders.confirm.resumeAll, true))) return;
    await send(order, null);
  });
}

export function confirmDown(worker: Worker) {
  attempt(topic, t.orders.failed(t.aircraft.confirmDown), async () => {
    if (!(await confirmDanger(t.orders.confirm.down(worker.id), worker.live))) return;
    checkUnchanged(worker);
    await api.releaseWorker(worker.id);
  });
}

export function releaseRemainder(task: TaskRow) {
  attempt(topic, t.orders.failed(t.tasks.release), async () => {
    if (await confirmDanger(t.orders.confirm.release(task.id), task.live)) await api.releaseTask(task.id);
  });
}

export type JobChange = keyof typeof t.jobs.changes;

/** Cancelling is asked about, and so is whatever lets real aircraft launch again. */
export function changeJob({ id, name, live }: Job, change: JobChange) {
  const { cancel, again } = t.orders.confirm;
  const question = change === "cancel" ? cancel(id, name, live) : live && change !== "pause" && again(id, name);
  attempt(topic, t.orders.failed(t.jobs.changes[change]), async () => {
    if (question && !(await confirmDanger(question, live))) return;
    await api.changeJob(id, change);
    // A retry is a new job, and the newest is shown.
    if (change === "retry") useStation.setState({ jobId: null });
  });
}
