import { Check, FolderOpen, Import, TriangleAlert } from "lucide-react";
import { useState } from "react";
import type { Feature, Imported, Question } from "../api/generated";
import { Button } from "../components/Button";
import { Choice } from "../components/Choice";
import { Dialog, Entry, Form } from "../components/Dialog";
import { VirtualList } from "../components/VirtualList";
import { nameOf, purpose, withUse } from "../lib/roles";
import { t } from "../messages";
import { showDialog } from "../state/dialogs";
import { ICONS } from "./icons";
import { RoleSelect, sizeOf } from "./ShapeDetails";

/** Asks what a file leaves open. Nothing is picked beforehand, since a guess is what must be avoided. */
export function askAboutFile(name: string, { option, message, choices, open }: Question) {
  return showDialog<string>((close) => (
    <Dialog title={name} onClose={() => close()}>
      <Form
        action={t.app.next}
        icon={Check}
        onCancel={() => close()}
        onSubmit={(value) => {
          const answer = value("typed").trim() || value("choice");
          if (!answer) return Promise.reject(new Error(t.files.answerFirst));
          close(answer);
          return Promise.resolve();
        }}
      >
        {t.questions[option] && <b>{t.questions[option]}</b>}
        <p>{message}</p>
        {choices.map(({ value, label }) => (
          <Choice key={value} name="choice" value={value} label={label} />
        ))}
        {open && <Entry name="typed" label={t.files.typedAnswer} />}
      </Form>
    </Dialog>
  ));
}

export type Taking = "open" | "add";

interface Taken {
  how: Taking;
  features: Feature[];
}

interface Props {
  name: string;
  imported: Imported;
  offered: Taking[];
  close: (taken?: Taken) => void;
}

function RolesDialog({ name, imported: { mission, report }, offered, close }: Props) {
  const [features, setFeatures] = useState(mission.features);
  const kinds = (["polygon", "line", "point"] as const)
    .map((kind) => ({ kind, all: features.filter(({ geometry }) => geometry.kind === kind) }))
    .filter(({ all }) => all.length > 1);

  function row(index: number) {
    const feature = features[index];
    if (!feature) return null;
    const Icon = ICONS[purpose(feature)];
    return (
      <div className="table-row">
        <Icon />
        <span className="clip">{nameOf(feature, index)}</span>
        <small className="clip">{sizeOf(feature)}</small>
        <RoleSelect
          layout="bare"
          label={t.files.roleOf(nameOf(feature, index))}
          features={[feature]}
          onPick={(use) => setFeatures(features.with(index, withUse(feature, use)))}
        />
      </div>
    );
  }

  return (
    <Dialog title={name} wide onClose={() => close()}>
      <p className="muted">{t.files.giveRoles(features.length)}</p>
      {kinds.map(({ kind, all }) => (
        <RoleSelect
          key={kind}
          label={t.files.allOf[kind](all.length)}
          features={all}
          onPick={(use) =>
            setFeatures(features.map((each) => (each.geometry.kind === kind ? withUse(each, use) : each)))
          }
        />
      ))}
      <VirtualList className="roles card" label={t.plan.panels.shapes} count={features.length} rowHeight={36}>
        {row}
      </VirtualList>
      {report.length > 0 && (
        <section className="report" tabIndex={0} aria-label={t.files.report}>
          <h3 className="with-icon">
            <TriangleAlert />
            {t.files.report}
          </h3>
          {report.map((line, index) => (
            <p key={index}>{line}</p>
          ))}
        </section>
      )}
      <footer>
        <Button onClick={() => close()}>{t.app.back}</Button>
        {offered.map((how) => (
          <Button
            key={how}
            icon={how === "open" ? FolderOpen : Import}
            look="primary"
            onClick={() => close({ how, features })}
          >
            {t.files.takings[how]}
          </Button>
        ))}
      </footer>
    </Dialog>
  );
}

/** Lists a file's shapes and what was left out of it, and lets the user say what each shape is for. */
export const askForRoles = (props: Omit<Props, "close">) =>
  showDialog<Taken>((close) => <RolesDialog {...props} close={close} />);
