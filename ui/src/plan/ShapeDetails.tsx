import { ArrowLeftRight, Eraser, Focus, ListChecks, Trash2, X } from "lucide-react";
import type { Feature } from "../api/generated";
import { Button, IconButton } from "../components/Button";
import { Field } from "../components/Field";
import { Select } from "../components/Select";
import { area, distance } from "../lib/format";
import { pathsOf, reversed, rings, vertices, withHeight } from "../lib/geometry";
import { areaOf, lengthOf } from "../lib/measure";
import { purpose, suits, USES, withUse, type Use } from "../lib/roles";
import { t } from "../messages";
import { editFeatures, editVertices, remove, selectFeatures, showPlaces, useEditor, useMission } from "../state/editor";
import { notify } from "../state/notices";
import { PointDetails, PositionField } from "./PointDetails";
import { RoleFields } from "./RoleFields";

export function sizeOf({ geometry }: Feature): string {
  if (geometry.kind === "point") return t.shapes.kinds.point;
  const size = geometry.kind === "line" ? distance(lengthOf(geometry.vertices)) : area(areaOf(geometry));
  return t.shapes.summary(size, vertices(geometry).length, rings(geometry).length - 1);
}

interface RoleProps {
  features: Feature[];
  onPick: (use: Use) => void;
  label?: string;
  layout?: "row" | "bare";
}

/** The roles that any of the features can have. */
export function RoleSelect({ features, onPick, label = t.shapes.role, layout }: RoleProps) {
  const uses = new Set(features.map(purpose));
  const offered = USES.filter((use) => uses.has(use) || features.some((feature) => suits(use, feature)));
  return (
    <Select
      name="role"
      label={label}
      layout={layout}
      prompt={t.shapes.mixed}
      value={uses.size === 1 ? ([...uses][0] ?? null) : null}
      options={offered.map((use) => [use, t.shapes.uses[use]])}
      onChange={onPick}
    />
  );
}

function OneShape({ index, feature }: { index: number; feature: Feature }) {
  const { geometry, notes } = feature;
  const own = vertices(geometry).filter(({ height }) => height).length;
  return (
    <>
      {geometry.kind === "point" && <PositionField index={index} path={{ ring: 0, index: 0 }} vertex={geometry.at} />}
      {own > 0 && (
        <div className="spread">
          <p className="muted">{t.shapes.ownHeights(own)}</p>
          <Button
            icon={Eraser}
            onClick={() => editVertices(index, pathsOf(geometry), (vertex) => withHeight(vertex, undefined))}
          >
            {t.shapes.removeHeights}
          </Button>
        </div>
      )}
      {geometry.kind !== "point" && <p className="muted">{t.shapes.editHint}</p>}
      {notes && <p className="notes">{notes}</p>}
    </>
  );
}

/** Whatever is selected: points, one shape or several. `listed` are the shapes that the list shows. */
export function ShapeDetails({ listed }: { listed: number[] }) {
  const all = useMission().features;
  const selection = useEditor((state) => state.selection);
  const indices = selection.features;
  const features = indices.flatMap((index) => all[index] ?? []);
  const [[index = 0], [first]] = [indices, features];
  if (!first) {
    return (
      <div className="details">
        <p className="muted">{t.shapes.selectHint}</p>
        {listed.length > 1 && (
          <Button icon={ListChecks} onClick={() => selectFeatures(listed)}>
            {t.shapes.selectListed(listed.length)}
          </Button>
        )}
      </div>
    );
  }
  if (selection.vertices.length > 0 && (first.geometry.kind !== "point" || purpose(first) === "waypoint")) {
    return <PointDetails index={index} feature={first} paths={selection.vertices} />;
  }

  const single = features.length === 1;
  const setUse = (use: Use) => {
    const unsuited = features.filter((feature) => !suits(use, feature)).length;
    editFeatures(indices, (feature) => withUse(feature, use));
    if (unsuited > 0)
      notify({ tone: "warning", topic: "edit", title: t.shapes.unsuited(unsuited, t.shapes.uses[use]) });
  };
  return (
    <section className="details" aria-label={t.shapes.selected}>
      <header>
        <h2>{single ? sizeOf(first) : t.shapes.several(features.length)}</h2>
        {features.some(({ geometry }) => geometry.kind === "line") && (
          <IconButton icon={ArrowLeftRight} label={t.shapes.reverse} onClick={() => editFeatures(indices, reversed)} />
        )}
        <IconButton
          icon={Focus}
          label={t.shapes.show}
          onClick={() => showPlaces(features.flatMap(({ geometry }) => vertices(geometry)))}
        />
        <IconButton icon={Trash2} label={t.shapes.delete} onClick={() => remove({ features: indices, vertices: [] })} />
        <IconButton icon={X} label={t.shapes.deselect} onClick={() => selectFeatures([])} />
      </header>
      {single && (
        <Field
          name="shape"
          label={t.shapes.name}
          text={first.name}
          onCommit={(name) => editFeatures(indices, (feature) => ({ ...feature, name }))}
        />
      )}
      <RoleSelect features={features} onPick={setUse} />
      {features.every((feature) => purpose(feature) === purpose(first)) && (
        <RoleFields indices={indices} role={first.role} />
      )}
      {single && <OneShape index={index} feature={first} />}
    </section>
  );
}
