import { Save } from "lucide-react";
import { api } from "../api/client";
import type { Worker } from "../api/generated";
import { confirmDanger } from "../components/ask";
import { Figure, ModeBadge } from "../components/Badges";
import { Choice } from "../components/Choice";
import { Dialog, Entry, Form } from "../components/Dialog";
import { amount, percent } from "../lib/format";
import { parseNames } from "../lib/parse";
import { t } from "../messages";
import { showDialog } from "../state/dialogs";
import { useMayAct } from "../state/session";
import { useStation } from "../state/station";

const UNATTENDED = "unattended_launch";

function Load({ id }: { id: string }) {
  const load = useStation(({ workers }) => workers.find((worker) => worker.id === id)?.load_metrics);
  const { unknown, computer } = t.aircraft;
  const text = (value: number | null | undefined, show: (value: number) => string) =>
    typeof value === "number" ? show(value) : unknown;
  return (
    <dl className="spread">
      <Figure label={computer.processor} value={text(load?.cpu_percent, percent)} />
      <Figure label={computer.memory} value={text(load?.memory_percent, percent)} />
      <Figure label={computer.storage} value={text(load?.free_storage_mb, (mb) => amount(mb, "storage"))} />
    </dl>
  );
}

function AircraftDialog({ worker: { id, live, capabilities }, close }: { worker: Worker; close: () => void }) {
  const sensors = Object.keys(capabilities).filter((name) => capabilities[name] === true && name !== UNATTENDED);
  const wasUnattended = capabilities[UNATTENDED] === true;

  /** Sends only what was changed, so that the rest goes on following what the worker says of itself. */
  async function save(value: (name: string) => string) {
    const typed = parseNames(value("sensors")).filter((name) => name !== UNATTENDED);
    const changed = [...sensors, ...typed].filter((name) => sensors.includes(name) !== typed.includes(name));
    const changes = Object.fromEntries(changed.map((name) => [name, typed.includes(name)]));
    const unattended = value(UNATTENDED) !== "";
    if (unattended && !wasUnattended && !(await confirmDanger(t.orders.confirm.unattended(id), live))) return;
    await api.setCapabilities(id, unattended === wasUnattended ? changes : { ...changes, [UNATTENDED]: unattended });
    close();
  }

  return (
    <Dialog title={id} badge={<ModeBadge live={live} />} onClose={close}>
      <Load id={id} />
      <Form action={t.files.save} icon={Save} disabled={!useMayAct()} onSubmit={save} onCancel={close}>
        <Entry
          name="sensors"
          label={t.fleet.sensors}
          defaultValue={sensors.join(", ")}
          placeholder={t.fleet.sensorsHint}
        />
        <Choice type="checkbox" name={UNATTENDED} {...t.aircraft.unattended} defaultChecked={wasUnattended} />
      </Form>
    </Dialog>
  );
}

export const showAircraft = (worker: Worker) =>
  void showDialog((close) => <AircraftDialog worker={worker} close={close} />);
