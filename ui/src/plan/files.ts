import { api, transport } from "../api/client";
import type { Imported, Mission } from "../api/generated";
import type { FileKind, NamedFile } from "../api/transport";
import { settleFields } from "../components/Field";
import { fileName } from "../lib/format";
import { missionVertices } from "../lib/geometry";
import { t } from "../messages";
import {
  addFeatures,
  currentMission,
  editSettings,
  isUnsaved,
  replaceMission,
  showPlaces,
  useEditor,
} from "../state/editor";
import { ask, attempt, dismiss, notify, notifyFailure } from "../state/notices";
import { stationInfo } from "../state/session";
import { showScreen } from "../state/station";

const topic = "file";

export const PLAN_ENDINGS = ["geojson", "kml", "kmz"] as const;

/** Whether the file was written. */
async function save(): Promise<boolean> {
  if (!settleFields()) return false;
  const mission = currentMission();
  const bytes = await api.exportMission(mission);
  const name = await transport.saveFile({ name: fileName(mission.name, "kml"), bytes });
  if (name === null) return false;
  useEditor.setState({ saved: mission });
  notify({ tone: "success", topic, title: t.files.saved(name) });
  return true;
}

/** Whether the user went through with it. */
async function replace(mission: Mission): Promise<boolean> {
  if (isUnsaved(useEditor.getState())) {
    const { title, body, discard, saveFirst } = t.files.unsaved;
    const choice = await ask({ title, body, choices: [{ label: discard, danger: true }, { label: saveFirst }] });
    if (choice === null || (choice === 1 && !(await save()))) return false;
  }
  dismiss(topic);
  replaceMission(mission);
  return true;
}

function report(title: string, { report }: Imported) {
  notify(report.length > 0 ? { tone: "warning", topic, title, details: report } : { tone: "success", topic, title });
}

async function open(name: string, imported: Imported) {
  if (await replace(imported.mission)) report(t.files.opened(name, imported.mission.features.length), imported);
}

function add(name: string, imported: Imported) {
  addFeatures(imported.mission.features);
  showPlaces(missionVertices(currentMission()));
  report(t.files.added(name, imported.mission.features.length), imported);
}

async function storeElevation(file: NamedFile) {
  editSettings({ ground: await api.storeTerrain(file) });
  notify({ tone: "success", topic, title: t.files.elevationLoaded(file.name) });
}

async function read(file: NamedFile, take: (file: NamedFile) => Promise<void>) {
  await take(file).catch((error: unknown) => notifyFailure(topic, t.files.unreadable(file.name), error));
}

function pick(kind: FileKind, take: (file: NamedFile) => Promise<void>) {
  attempt(topic, t.files.openFailed, async () => {
    const file = await transport.openFile(kind);
    if (file) await read(file, take);
  });
}

const missionFiles = () => ({ label: t.files.missionKind, endings: stationInfo().mission_endings });

export const openMission = () => pick(missionFiles(), async (file) => open(file.name, await api.import(file)));
export const addFromFile = () => pick(missionFiles(), async (file) => add(file.name, await api.import(file)));
export const openSample = () => attempt(topic, t.files.openFailed, async () => replace(await api.sample()));
export const saveMission = () => attempt(topic, t.files.saveFailed, save);

export function newMission() {
  const mission = { name: t.files.newName, features: [], settings: stationInfo().default_settings };
  attempt(topic, t.files.saveFailed, () => replace(mission));
}

export function loadElevation() {
  pick({ label: t.files.elevationKind, endings: stationInfo().elevation_endings }, storeElevation);
}

export function exportPlan(ending: (typeof PLAN_ENDINGS)[number]) {
  attempt(topic, t.files.exportFailed, async () => {
    if (!settleFields()) return;
    const mission = currentMission();
    const name = fileName(t.files.planName(mission.name), ending);
    const written = await transport.saveFile({ name, bytes: await api.exportPlan(mission, name) });
    if (written !== null) notify({ tone: "success", topic, title: t.files.saved(written) });
  });
}

async function openOrAdd(file: NamedFile) {
  const imported = await api.import(file);
  if (currentMission().features.length === 0) return open(file.name, imported);
  const choices = [{ label: t.files.dropped.add }, { label: t.files.dropped.open }];
  const choice = await ask({ title: file.name, body: t.files.dropped.body(imported.mission.features.length), choices });
  if (choice === 0) add(file.name, imported);
  if (choice === 1) await open(file.name, imported);
}

let drops = Promise.resolve();

/** Files dropped together are taken one after another. */
export function takeDropped(file: NamedFile) {
  showScreen("plan");
  const isElevation = stationInfo().elevation_endings.some((ending) => file.name.toLowerCase().endsWith(`.${ending}`));
  drops = drops.then(() => read(file, isElevation ? storeElevation : openOrAdd));
}
