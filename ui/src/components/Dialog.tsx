import { LoaderCircle, OctagonAlert, type LucideIcon } from "lucide-react";
import { useId, useState, type ComponentProps, type ReactNode, type SyntheticEvent } from "react";
import { OrdersToAll } from "../fly/FleetOrders";
import { t } from "../messages";
import { causeOf } from "../state/notices";
import { Button } from "./Button";

const showModal = (dialog: HTMLDialogElement | null) => dialog?.showModal();

interface DialogProps {
  title: string;
  onClose: () => void;
  wide?: boolean;
  badge?: ReactNode;
  children: ReactNode;
}

/** Open for as long as it is mounted. */
export function Dialog({ title, onClose, wide, badge, children }: DialogProps) {
  const id = useId();
  return (
    <dialog ref={showModal} className={wide ? "wide" : ""} aria-labelledby={id} onClose={onClose}>
      <header className="spread">
        <h2 id={id}>{title}</h2>
        {badge}
      </header>
      {children}
      <OrdersToAll overDialog />
    </dialog>
  );
}

export function Failure({ title, cause }: { title?: string; cause: string }) {
  return (
    <p className="alarm" role="alert">
      <OctagonAlert />
      <span>
        {title && (
          <b>
            {title}
            <br />
          </b>
        )}
        {cause}
      </span>
    </p>
  );
}

/** A text of a `Form`, read when that is sent. */
export function Entry({ label, ...input }: ComponentProps<"input"> & { label: string }) {
  return (
    <label className="field stacked">
      {label}
      <input autoComplete="off" spellCheck={false} {...input} />
    </label>
  );
}

interface FormProps {
  action: string;
  icon: LucideIcon;
  /** Is given a way to read each named input. If it rejects, the cause is shown and the form stays as it is. */
  onSubmit: (value: (name: string) => string) => Promise<unknown>;
  onCancel?: () => void;
  failed?: string;
  danger?: boolean;
  disabled?: boolean;
  children?: ReactNode;
}

export function Form({ action, icon, onSubmit, onCancel, failed, danger, disabled, children }: FormProps) {
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<string | null>(null);
  const submit = (event: SyntheticEvent<HTMLFormElement>) => {
    event.preventDefault();
    if (busy) return;
    const data = new FormData(event.currentTarget);
    setBusy(true);
    setFailure(null);
    onSubmit((name) => (data.get(name) as string | null) ?? "")
      .catch((error: unknown) => setFailure(causeOf(error)))
      .finally(() => setBusy(false));
  };
  return (
    <form className="form" onSubmit={submit}>
      {children}
      {failure !== null && <Failure title={failed} cause={failure} />}
      <footer>
        {onCancel && <Button onClick={onCancel}>{t.app.back}</Button>}
        <Button
          type="submit"
          icon={busy ? LoaderCircle : icon}
          look={danger ? "danger" : "primary"}
          aria-busy={busy}
          disabled={disabled}
        >
          {action}
        </Button>
      </footer>
    </form>
  );
}
