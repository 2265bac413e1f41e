import type { Camera, Payload, Survey } from "../api/generated";
import { Field } from "../components/Field";
import { Group } from "../components/Group";
import { Numbers } from "../components/Numbers";
import { optionsOf, Select } from "../components/Select";
import { amount } from "../lib/format";
import { t } from "../messages";
import { editSettings, useSettings } from "../state/editor";
import { prefer, usePreferences } from "../state/preferences";
import { usePreview } from "../state/preview";
import { useSession } from "../state/session";
import { Kept } from "./Kept";

const SPRAY_HEIGHT_M = 3;
const OVERLAP = { quantity: "percent", range: [0, 99] as [number, number] } as const;

const setPayload = (payload: Payload) => editSettings({ payload });

function SurveyFields({ survey, onChange }: { survey: Survey; onChange: (survey: Survey) => void }) {
  const builtIn = useSession(({ cameras }) => cameras);
  const own = usePreferences(({ cameras }) => cameras);
  const { camera } = survey;
  const setCamera = (changed: Camera) => onChange({ ...survey, camera: changed });
  return (
    <>
      <Kept
        label={t.payload.cameras}
        current={camera}
        builtIn={builtIn}
        own={own}
        onPick={setCamera}
        onKeep={(cameras) => prefer({ cameras })}
      />
      <Group title={t.payload.camera}>
        <Field
          name="camera"
          label={t.shapes.name}
          text={camera.name}
          onCommit={(name) => setCamera({ ...camera, name })}
        />
        <Numbers
          of={camera}
          specs={{ sensor_width_mm: "optics", focal_length_mm: "optics", width_px: "pixels", height_px: "pixels" }}
          onChange={setCamera}
        />
      </Group>
      <Numbers
        of={survey}
        specs={{
          front_overlap_percent: OVERLAP,
          side_overlap_percent: OVERLAP,
          ground_resolution_cm: { quantity: "pixel", unset: t.payload.byAltitude },
        }}
        onChange={onChange}
      />
    </>
  );
}

/** What the planner made of the camera or the sprayer. */
function Derived() {
  const figures = usePreview().preview?.figures;
  if (!figures) return null;
  const lines = [
    ["altitude_m", figures.altitude_m, "length"],
    ["spacing_m", figures.spacing_m, "length"],
    ["every_m", figures.photo_every_m, "length"],
    ["ground_resolution_cm", figures.ground_resolution_cm, "pixel"],
    ["flow_l_min", figures.flow_l_min, "flow"],
  ] as const;
  return (
    <dl className="derived">
      {lines.map(
        ([name, value, quantity]) =>
          value !== null && (
            <div key={name} className="spread">
              <dt>{t.names[name]}</dt>
              <dd>{amount(value, quantity, quantity === "length" ? 1 : 2)}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

export function PayloadFields() {
  const { payload, altitude_m } = useSettings();
  const { cameras, info } = useSession();

  function switchTo(kind: Payload["kind"]) {
    const [camera] = cameras;
    // A sprayer's height must not be left behind for work that keeps the full clearance.
    const usual = {
      altitude_m: payload.kind === "spray" ? (info?.default_settings.altitude_m ?? altitude_m) : altitude_m,
    };
    if (kind === "none") editSettings({ ...usual, payload: { kind } });
    if (kind === "photos") editSettings({ ...usual, payload: { kind, every_m: 20 } });
    if (kind === "spray") {
      editSettings({ altitude_m: SPRAY_HEIGHT_M, payload: { kind, swath_m: 5, litres_per_ha: 20, buffer_m: 2 } });
    }
    if (kind === "survey" && camera) {
      const overlaps = { front_overlap_percent: 80, side_overlap_percent: 70 };
      editSettings({ ...usual, payload: { kind, camera, ...overlaps, ground_resolution_cm: null } });
    }
  }

  return (
    <>
      <Select
        name="payload"
        layout="bare"
        label={t.payload.title}
        value={payload.kind}
        options={optionsOf(t.payload.kinds)}
        onChange={switchTo}
      />
      {payload.kind === "photos" && <Numbers of={payload} specs={{ every_m: "length" }} onChange={setPayload} />}
      {payload.kind === "survey" && (
        <SurveyFields survey={payload} onChange={(survey) => setPayload({ ...survey, kind: "survey" })} />
      )}
      {payload.kind === "spray" && (
        <Numbers
          of={payload}
          specs={{ swath_m: "length", litres_per_ha: "dose", buffer_m: "length" }}
          onChange={setPayload}
        />
      )}
      {(payload.kind === "survey" || payload.kind === "spray") && <Derived />}
    </>
  );
}
