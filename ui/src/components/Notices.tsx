import { CircleCheck, OctagonAlert, TriangleAlert, X } from "lucide-react";
import { t } from "../messages";
import { dismiss, useNotices } from "../state/notices";
import { IconButton } from "./Button";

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
