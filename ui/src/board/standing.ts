import { Ban, CircleCheck, CircleX, Clock, Navigation, WifiOff, type LucideIcon } from "lucide-react";
import type { TaskRow, TaskStatus } from "../api/generated";
import { distance } from "../lib/format";
import { t } from "../messages";
import { useStation } from "../state/station";

export const STATUS_ICONS: Record<TaskStatus, LucideIcon> = {
  pending: Clock,
  assigned: Navigation,
  completed: CircleCheck,
  failed: CircleX,
  timeout: WifiOff,
  cancelled: Ban,
};

export const isHeld = (task: TaskRow) => task.held && task.status === "pending";

/** One line on where a task stands: why it waits, who flies it, or how it ended. */
export function useStanding(task: TaskRow): string {
  const holderLost = useStation(
    ({ workers }) => task.status === "assigned" && workers.some(({ id, lost }) => lost && id === task.assigned_to),
  );
  const { says } = t.tasks;
  const worker = task.assigned_to ?? "";
  switch (task.status) {
    case "pending":
      if (task.held) return says.held;
      return task.waits_for.length > 0 ? says.waitsFor(task.waits_for) : (task.waiting ?? says.free(task.live));
    case "assigned":
      if (holderLost) return says.lost(worker);
      return task.launched ? says.flying(worker) : says.onGround(worker);
    case "completed":
      return says.completed(worker, distance(task.flown_m));
    default:
      return task.error_msg ?? t.tasks.statuses[task.status];
  }
}
