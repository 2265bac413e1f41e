import { api } from "../api/client";
import type { Job, Order, TaskRow, Worker } from "../api/generated";
import { t } from "../messages";
import { attempt, confirmDanger, notify } from "../state/notices";
import { useStation } from "../state/station";

const topic = "order";

async function send(order: Order, worker_id: string | null) {
  const { workers } = await api.order({ order, worker_id });
  const name = t.orders.names[order];
  if (workers.length > 0) notify({ tone: "success", topic, title: t.orders.sent(name, workers) });
  else notify({ tone: "warning", topic, title: t.orders.nobody(name) });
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

export function cancelJob(job: Job) {
  attempt(topic, t.orders.failed(t.jobs.cancel), async () => {
    if (await confirmDanger(t.orders.confirm.cancel(job.id, job.name, job.live), job.live)) await api.cancelJob(job.id);
  });
}
