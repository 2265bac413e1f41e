import { CircleCheck, OctagonAlert, TriangleAlert, X } from "lucide-react";
import { t } from "../messages";
import { dismiss, useNotices } from "../state/notices";
import { ModeBadge } from "./Badges";
import { Button, IconButton } from "./Button";

const ICONS = { success: CircleCheck, warning: TriangleAlert, error: OctagonAlert };

export function Notices() {
  const notices = useNotices((state) => state.notices);
  return (
    <div className="notices" aria-live="polite">
      {notices.map(({ tone, topic, title, details = [] }) => {
        const Icon = ICONS[tone];
        return (
          <div key={topic} className={`notice floating ${tone}`} role={tone === "error" ? "alert" : "status"}>
            <Icon />
            <div>
              <strong>{title}</strong>
              {details.map((detail, index) => (
                <p key={index}>{detail}</p>
              ))}
            </div>
            <IconButton icon={X} label={t.app.dismiss} onClick={() => dismiss(topic)} />
          </div>
        );
      })}
    </div>
  );
}

const showModal = (dialog: HTMLDialogElement | null) => dialog?.showModal();

export function QuestionDialog() {
  const question = useNotices((state) => state.questions[0]);
  if (!question) return null;
  const { id, title, body, choices, live, answer } = question;
  return (
    <dialog key={id} ref={showModal} aria-labelledby="question" onClose={() => answer(null)}>
      {live !== undefined && <ModeBadge live={live} />}
      <h2 id="question">{title}</h2>
      <p>{body}</p>
      <footer>
        {/* First, so that it has the focus and a stray Enter does no harm. */}
        <Button onClick={() => answer(null)}>{t.app.back}</Button>
        {choices.map(({ label, danger }, index) => (
          <Button key={label} look={danger ? "danger" : "primary"} onClick={() => answer(index)}>
            {label}
          </Button>
        ))}
      </footer>
    </dialog>
  );
}
