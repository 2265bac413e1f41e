import { api, transport } from "../api/client";
import type { Imported, Mission } from "../api/generated";
import type { FileKind, NamedFile } from "../api/transport";
import { ask } from "../components/ask";
import { settleFields } from "../components/Field";
import { BESIDE, bundles, endingOf, type Bundle } from "../lib/bundles";
import { fileName } from "../lib/format";
import { missionVertices } from "../lib/geometry";
import { t } from "../messages";
import {
  addFeatures,
  currentMission,
  editSettings,
  isUnsaved,
  noteSaved,
  replaceMission,
  showPlaces,
  useEditor,
} from "../state/editor";
import { showSource } from "../state/maps";
import { attempt, dismiss, notifyDone, notifyFailure } from "../state/notices";
import { stationInfo } from "../state/session";
import { cancelSketch } from "../state/sketch";
import { showScreen } from "../state/station";
import { askAboutFile, askForRoles, type Taking } from "./ImportDialogs";

const topic = "file";

export const PACK_ENDING = "artexpack";

/** Whether the file was written. */
async function save(): Promise<boolean> {
  if (!(await settleFields())) return false;
  const mission = currentMission();
  const bytes = await api.exportMission(mission);
  const name = await transport.saveFile({ name: fileName(mission.name, "kml"), bytes });
  if (name === null) return false;
  noteSaved(mission);
  notifyDone(topic, t.files.saved(name));
  return true;
}

/** Opens a mission in place of the open one, and says whether the user went through with it. */
export async function replace(mission: Mission): Promise<boolean> {
  if (isUnsaved(useEditor.getState())) {
    const { title, body, discard, saveFirst } = t.files.unsaved;
    const choice = await ask({ title, body, choices: [{ label: discard, danger: true }, { label: saveFirst }] });
    if (choice === null || (choice === 1 && !(await save()))) return false;
  }
  dismiss(topic);
  cancelSketch();
  replaceMission(mission);
  return true;
}

/** Reads a file, asking whatever it leaves open. Null if the user backs out. */
async function read(bundle: Bundle, answers: Record<string, string> = {}): Promise<Imported | null> {
  const reading = await api.import(bundle, answers);
  if (reading.kind === "imported") return reading;
  const answer = await askAboutFile(bundle.file.name, reading);
  return answer === null ? null : read(bundle, { ...answers, [reading.option]: answer });
}

async function takeShapes(bundle: Bundle, offered: Taking[]) {
  const { name } = bundle.file;
  const imported = await read(bundle);
  if (!imported) return;
  const { mission, saved_by_artex, has_settings } = imported;
  const [only] = offered;
  const needsNoWord = only && offered.length === 1 && (saved_by_artex || mission.features.length <= 1);
  const taken = needsNoWord
    ? { how: only, features: mission.features }
    : await askForRoles({ name, imported, offered });
  if (!taken) return;
  const { how, features } = taken;
  const notes = needsNoWord ? imported.report : [];
  if (how === "open") {
    if (await replace({ ...mission, features })) notifyDone(topic, t.files.opened(name, features.length), notes);
    return;
  }
  addFeatures(features);
  showPlaces(missionVertices(currentMission()));
  const ignored = saved_by_artex || has_settings ? [t.files.settingsKept] : [];
  notifyDone(topic, t.files.added(name, features.length), [...ignored, ...notes]);
}

async function takeElevation(file: NamedFile) {
  editSettings({ ground: await api.storeTerrain(file) });
  notifyDone(topic, t.files.elevationLoaded(file.name));
}

async function takePack(file: NamedFile) {
  const { mission, source } = await api.importPack(file);
  if (source !== null) await showSource(source);
  if (await replace(mission)) notifyDone(topic, t.files.opened(file.name, mission.features.length));
}

const isElevation = (file: NamedFile) => stationInfo().elevation_endings.includes(endingOf(file));

let taking = Promise.resolve();

/** Takes files one after another. Elevation comes last, so that it serves the mission that came with it. */
export function takeFiles(files: NamedFile[], wish?: Taking) {
  if (files.length > 0) showScreen("plan");
  const inOrder = bundles(files).sort((a, b) => Number(isElevation(a.file)) - Number(isElevation(b.file)));
  for (const [index, bundle] of inOrder.entries()) {
    const { file } = bundle;
    const take = () => {
      if (isElevation(file)) return takeElevation(file);
      if (endingOf(file) === PACK_ENDING) return takePack(file);
      const unasked: Taking[] = currentMission().features.length === 0 ? ["open"] : ["add", "open"];
      return takeShapes(bundle, index > 0 ? ["add"] : wish ? [wish] : unasked);
    };
    taking = taking
      .then(take)
      .catch((error: unknown) => notifyFailure(`file ${file.name}`, t.files.unreadable(file.name), error));
  }
}

function pick(kind: FileKind, wish?: Taking) {
  attempt(topic, t.files.openFailed, async () => takeFiles(await transport.openFiles(kind), wish));
}

const missionFiles = () => ({
  label: t.files.missionKind,
  endings: [...stationInfo().mission_endings, ...BESIDE, PACK_ENDING],
});

export const openMission = () => pick(missionFiles(), "open");
export const addFromFile = () => pick(missionFiles(), "add");
export const loadElevation = () => pick({ label: t.files.elevationKind, endings: stationInfo().elevation_endings });
export const openSample = () => attempt(topic, t.files.openFailed, async () => replace(await api.sample()));
export const saveMission = () => attempt(topic, t.files.saveFailed, save);

export function newMission() {
  const mission = { name: t.files.newName, features: [], settings: stationInfo().default_settings };
  attempt(topic, t.files.saveFailed, () => replace(mission));
}
