import { CopyPlus, FolderOpen, Library, Save, Trash2 } from "lucide-react";
import { useState } from "react";
import { create } from "zustand";
import { api } from "../api/client";
import type { LibraryEntry } from "../api/generated";
import { confirmDanger } from "../components/ask";
import { Button, IconButton } from "../components/Button";
import { Dialog, Failure } from "../components/Dialog";
import { Empty } from "../components/Empty";
import { whenSettled } from "../components/Field";
import { VirtualList } from "../components/VirtualList";
import { moment } from "../lib/format";
import { useFetched } from "../lib/useFetched";
import { t } from "../messages";
import { showDialog } from "../state/dialogs";
import { currentMission, noteSaved, useMission } from "../state/editor";
import { causeOf, notifyDone } from "../state/notices";
import { useMayAct } from "../state/session";
import { replace } from "./files";

/** The revision last opened or saved here. The board needs it to tell whether someone else has saved since. */
const useOrigin = create<LibraryEntry | null>(() => null);

function LibraryDialog({ close }: { close: () => void }) {
  const text = t.library;
  const { value: entries, failure, refresh } = useFetched(api.library);
  const [refusal, setRefusal] = useState<string | null>(null);
  const [busy, setBusy] = useState(false);
  const mayAct = useMayAct();
  const { name } = useMission();
  const origin = useOrigin((entry) => (entry?.name === name ? entry : null));

  const run = (action: () => Promise<void>) => () => {
    setRefusal(null);
    setBusy(true);
    action()
      .catch((error: unknown) => setRefusal(causeOf(error)))
      .finally(() => setBusy(false));
  };

  async function save(over: LibraryEntry | null) {
    const mission = currentMission();
    const entry = await api.saveInLibrary(mission, over);
    useOrigin.setState(entry, true);
    noteSaved(mission);
    close();
    notifyDone("file", text.saved(entry.name), over && entry.id !== over.id ? [text.savedBeside] : []);
  }

  async function open(id: number) {
    const { entry, mission } = await api.fromLibrary(id);
    if (!(await replace(mission))) return;
    useOrigin.setState(entry, true);
    close();
  }

  async function remove(entry: LibraryEntry) {
    if (await confirmDanger(text.confirmDelete(entry.name))) await api.removeFromLibrary(entry).finally(refresh);
  }

  const row = (entry: LibraryEntry) => (
    <div className="table-row">
      <span className="clip">
        <b>{entry.name}</b> {entry.copy_of !== null && <small>{text.copy}</small>}
      </span>
      <small>{moment(entry.saved_at)}</small>
      <Button icon={FolderOpen} disabled={busy} onClick={run(() => open(entry.id))}>
        {t.files.open}
      </Button>
      <IconButton icon={Trash2} label={t.shapes.delete} disabled={busy || !mayAct} onClick={run(() => remove(entry))} />
    </div>
  );

  return (
    <Dialog title={text.title} wide onClose={close}>
      {entries?.length === 0 && <Empty icon={Library} title={text.none} hint={text.noneHint} />}
      {entries && entries.length > 0 && (
        <VirtualList className="library card" label={text.title} count={entries.length} rowHeight={42}>
          {(index) => entries[index] && row(entries[index])}
        </VirtualList>
      )}
      {[failure, refusal].map((cause, index) => cause && <Failure key={index} cause={cause} />)}
      <footer>
        <Button onClick={close}>{t.app.close}</Button>
        <Button
          icon={CopyPlus}
          look={origin ? "plain" : "primary"}
          disabled={busy || !mayAct}
          onClick={run(() => save(null))}
        >
          {text.add}
        </Button>
        {origin && (
          <Button icon={Save} look="primary" disabled={busy || !mayAct} onClick={run(() => save(origin))}>
            {text.update}
          </Button>
        )}
      </footer>
    </Dialog>
  );
}

export const showLibrary = () => whenSettled(() => void showDialog((close) => <LibraryDialog close={close} />));
