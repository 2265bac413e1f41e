import { Download } from "lucide-react";
import { useState } from "react";
import { api, transport } from "../api/client";
import { Choice } from "../components/Choice";
import { Dialog, Failure, Form } from "../components/Dialog";
import { whenSettled } from "../components/Field";
import { Select } from "../components/Select";
import { fileName } from "../lib/format";
import { useFetched } from "../lib/useFetched";
import { t } from "../messages";
import { showDialog } from "../state/dialogs";
import { currentMission } from "../state/editor";
import { notifyDone } from "../state/notices";

function ExportDialog({ close }: { close: () => void }) {
  const { value: formats = [], failure } = useFetched(api.exportFormats);
  const [chosen, setChosen] = useState(0);
  // No answer is offered as a default: a file made for the wrong aircraft would still open.
  const [answer, setAnswer] = useState<string | null>(null);
  const format = formats[chosen];
  const question = format?.question;

  async function write() {
    if (!format) return;
    const mission = currentMission();
    const answers = question && answer !== null ? { [question.option]: answer } : {};
    const { name, base64, report } = await api.exportPlan(
      mission,
      fileName(t.files.planName(mission.name), format.ending),
      answers,
    );
    const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    const written = await transport.saveFile({ name, bytes });
    if (written === null) return;
    close();
    notifyDone("file", t.files.saved(written), report);
  }

  const pickFormat = (index: number) => {
    setChosen(index);
    setAnswer(null);
  };
  return (
    <Dialog title={t.files.exportTitle} onClose={close}>
      <Form
        action={t.files.export}
        icon={Download}
        failed={t.files.exportFailed}
        disabled={!format || (Boolean(question) && answer === null)}
        onSubmit={write}
        onCancel={close}
      >
        {failure && <Failure cause={failure} />}
        {formats.map(({ label }, index) => (
          <Choice
            key={label}
            name="format"
            value={label}
            label={label}
            checked={index === chosen}
            onChange={() => pickFormat(index)}
          />
        ))}
        {question && (
          <Select
            name="answer"
            layout="stacked"
            label={t.questions[question.option] ?? question.message}
            prompt={t.app.choose}
            value={answer}
            options={question.choices.map(({ value, label }) => [value, label])}
            onChange={setAnswer}
          />
        )}
      </Form>
    </Dialog>
  );
}

export const showExport = () => whenSettled(() => void showDialog((close) => <ExportDialog close={close} />));
