import { CircleCheck, CloudDownload, Save, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { api, transport } from "../api/client";
import { Dialog, Form } from "../components/Dialog";
import { whenSettled } from "../components/Field";
import { Select } from "../components/Select";
import { fileName } from "../lib/format";
import { t } from "../messages";
import { showDialog } from "../state/dialogs";
import { currentMission } from "../state/editor";
import { useMaps, useSource } from "../state/maps";
import { notifyDone } from "../state/notices";
import { PACK_ENDING } from "./files";

function FieldPackDialog({ close }: { close: () => void }) {
  const text = t.fieldPack;
  const storable = useMaps(({ sources }) => sources).filter(({ may_store }) => may_store);
  const shown = useSource();
  const [source, setSource] = useState(shown?.may_store ? shown.id : "");
  const [prepared, setPrepared] = useState<Awaited<ReturnType<typeof api.preparePack>> | null>(null);
  const request = () => ({ mission: currentMission(), source: source || null });

  async function write() {
    const bytes = await api.exportPack(request());
    const name = await transport.saveFile({ name: fileName(currentMission().name, PACK_ENDING), bytes });
    if (name === null) return;
    close();
    notifyDone("file", t.files.saved(name));
  }

  const missing = prepared?.missing ?? 0;
  const whole = missing === 0;
  return (
    <Dialog title={t.files.field} onClose={close}>
      <Form
        action={prepared ? text.write : text.store}
        icon={prepared ? Save : CloudDownload}
        onSubmit={prepared ? write : () => api.preparePack(request()).then(setPrepared)}
        onCancel={close}
      >
        <p>{text.purpose}</p>
        <Select
          name="source"
          layout="stacked"
          label={t.maps.title}
          value={source}
          options={[["", text.noMap], ...storable.map(({ id, name }) => [id, name] as const)]}
          onChange={(id) => {
            setSource(id);
            setPrepared(null);
          }}
        />
        {storable.length === 0 && <p className="muted">{text.noneStorable}</p>}
        {prepared && (
          <div role="status" className={whole ? "" : "report"}>
            <b className="with-icon">
              {whole ? <CircleCheck className="state completed" /> : <TriangleAlert />}
              {text.outcome(prepared.stored, missing)}
            </b>
            {prepared.notes.map((note) => (
              <p key={note}>{note}</p>
            ))}
          </div>
        )}
      </Form>
    </Dialog>
  );
}

export const showFieldPack = () => whenSettled(() => void showDialog((close) => <FieldPackDialog close={close} />));
