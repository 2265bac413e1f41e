import { ArrowUp, X } from "lucide-react";
import { api } from "../api/client";
import type { Action, LatLon } from "../api/generated";
import { IconButton } from "../components/Button";
import { Field } from "../components/Field";
import { Numbers } from "../components/Numbers";
import { optionsOf, Select } from "../components/Select";
import { position } from "../lib/format";
import { t } from "../messages";

function fresh(kind: Action["kind"], { lat, lon }: LatLon): Action {
  switch (kind) {
    case "hold":
      return { kind, seconds: 5 };
    case "face":
      return { kind, heading_deg: 0 };
    case "look_at":
      return { kind, at: { lat, lon }, height: { metres: 0, above: "ground" } };
    case "gimbal":
      return { kind, pitch_deg: -90, yaw_deg: 0 };
    default:
      return { kind };
  }
}

function ActionFields({ action, onChange }: { action: Action; onChange: (action: Action) => void }) {
  switch (action.kind) {
    case "hold":
      return <Numbers of={action} specs={{ seconds: "seconds" }} onChange={onChange} />;
    case "face":
      return (
        <Numbers of={action} specs={{ heading_deg: { quantity: "angle", range: [0, 360] } }} onChange={onChange} />
      );
    case "gimbal":
      return (
        <Numbers
          of={action}
          specs={{
            pitch_deg: { quantity: "angle", range: [-90, 90] },
            yaw_deg: { quantity: "angle", range: [-180, 180] },
          }}
          onChange={onChange}
        />
      );
    case "look_at": {
      const label = t.points.heightAbove(t.points.references[action.height.above]);
      return (
        <>
          <Field
            name="look-at"
            layout="stacked"
            label={t.points.position}
            text={position(action.at)}
            onCommit={async (text) => onChange({ ...action, at: await api.position(text) })}
          />
          <Numbers
            of={action.height}
            specs={{ metres: { quantity: "length", range: [-500, 10_000], label } }}
            onChange={(height) => onChange({ ...action, height })}
          />
        </>
      );
    }
    default:
      return null;
  }
}

interface Props {
  at: LatLon;
  /** Null where the selected points have different ones. An action can still be added to each. */
  actions: Action[] | null;
  onChange: (change: (actions: Action[]) => Action[]) => void;
}

/** What is done at a point, in order. */
export function ActionList({ at, actions, onChange }: Props) {
  return (
    <>
      {actions?.map((action, index) => (
        <div key={index} className="card action">
          <header>
            <h3>{t.points.actionNames[action.kind]}</h3>
            {index > 0 && (
              <IconButton
                icon={ArrowUp}
                label={t.points.earlier}
                onClick={() => onChange((all) => all.toSpliced(index, 1).toSpliced(index - 1, 0, action))}
              />
            )}
            <IconButton
              icon={X}
              label={t.points.dropAction}
              onClick={() => onChange((all) => all.toSpliced(index, 1))}
            />
          </header>
          <ActionFields action={action} onChange={(changed) => onChange((all) => all.with(index, changed))} />
        </div>
      ))}
      {!actions && <p className="muted">{t.points.actionsDiffer}</p>}
      <Select
        name="add-action"
        layout="bare"
        label={t.points.addAction}
        value={null}
        options={optionsOf(t.points.actionNames)}
        onChange={(kind) => onChange((all) => [...all, fresh(kind, at)])}
      />
    </>
  );
}
