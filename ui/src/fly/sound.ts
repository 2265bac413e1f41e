import { usePreferences } from "../state/preferences";
import { useStation } from "../state/station";

const NOTES_HZ = [880, 660, 880];
const NOTE_S = 0.16;
const REMIND_MS = 30_000;

export function chime() {
  if (!usePreferences.getState().sound) return;
  const audio = new AudioContext();
  const [tone, volume] = [new OscillatorNode(audio, { type: "triangle" }), new GainNode(audio, { gain: 0.4 })];
  NOTES_HZ.forEach((hertz, index) => tone.frequency.setValueAtTime(hertz, index * NOTE_S));
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(NOTES_HZ.length * NOTE_S);
  setTimeout(() => void audio.close(), 2000);
}

/** Sounds each new alert, and goes on reminding while one is open and a real aircraft is in the air. */
export function soundAlerts() {
  useStation.subscribe(({ alerts }, before) => {
    if (alerts !== before.alerts && alerts.some(({ id }) => !before.alerts.some((old) => old.id === id))) chime();
  });
  setInterval(() => {
    const { alerts, workers } = useStation.getState();
    if (alerts.length > 0 && workers.some(({ live, phase }) => live !== false && phase === "flying")) chime();
  }, REMIND_MS);
}
