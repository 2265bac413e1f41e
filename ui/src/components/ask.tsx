import { t } from "../messages";
import { showDialog } from "../state/dialogs";
import { ModeBadge } from "./Badges";
import { Button } from "./Button";
import { Dialog } from "./Dialog";

interface Asked {
  title: string;
  body: string;
  /** Going back is always offered as well, and is the default. */
  choices: { label: string; danger?: boolean }[];
  /** Whether it concerns real aircraft, where it concerns aircraft at all. */
  live?: boolean | null;
}

/** The index of the user's choice, or null if they go back. */
export function ask({ title, body, choices, live }: Asked): Promise<number | null> {
  return showDialog<number>((close) => (
    <Dialog title={title} badge={live !== undefined && <ModeBadge live={live} />} onClose={() => close()}>
      <p>{body}</p>
      <footer>
        {/* First, so that it has the focus and a stray Enter does no harm. */}
        <Button onClick={() => close()}>{t.app.back}</Button>
        {choices.map(({ label, danger }, index) => (
          <Button
            key={label}
            look={danger ? "danger" : "primary"}
            // The second half of a double click, begun on what lay here before, is no answer.
            onClick={({ detail }) => detail < 2 && close(index)}
          >
            {label}
          </Button>
        ))}
      </footer>
    </Dialog>
  ));
}

export async function confirmDanger(text: { title: string; body: string; action: string }, live?: boolean | null) {
  return (await ask({ ...text, live, choices: [{ label: text.action, danger: true }] })) !== null;
}
