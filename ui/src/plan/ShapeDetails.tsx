import { Eraser, Focus, Trash2, X } from "lucide-react";
import type { Feature, Geometry } from "../api/generated";
import { Button, IconButton } from "../components/Button";
import { Field, NumberField } from "../components/Field";
import { metres, position } from "../lib/format";
import { moveVertex, rings, vertexAt, vertices, withoutHeights, type VertexPath } from "../lib/geometry";
import { parsePosition } from "../lib/parse";
import { purpose, suits, USES, withUse, type Use } from "../lib/roles";
import { t } from "../messages";
import { editFeature, editGeometry, remove, select, showPlaces, type Selection } from "../state/editor";

function VertexDetails({ index, geometry, path }: { index: number; geometry: Geometry; path: VertexPath }) {
  const vertex = vertexAt(geometry, path);
  if (!vertex) return null;
  const moveTo = (text: string) => {
    const to = parsePosition(text);
    if (to) editGeometry(index, (shape) => moveVertex(shape, path, to));
  };
  const { height } = vertex;
  return (
    <div className="vertex-details">
      <Field
        key={`${path.ring}/${path.index}`}
        name="vertex"
        layout="stacked"
        label={t.shapes.vertex(
          geometry.kind === "point" ? null : path.index + 1,
          height ? `${metres(height.metres)} ${t.shapes.above[height.above]}` : null,
        )}
        text={position(vertex)}
        check={(text) => (parsePosition(text) ? null : t.fields.notPosition)}
        onCommit={moveTo}
      />
      {geometry.kind !== "point" && (
        <IconButton
          icon={Trash2}
          label={t.shapes.deleteVertex}
          onClick={() => remove({ feature: index, vertex: path })}
        />
      )}
    </div>
  );
}

export function ShapeDetails({ feature, selection }: { feature: Feature; selection: Selection }) {
  const { feature: index } = selection;
  const { geometry, role, notes } = feature;
  const all = vertices(geometry);
  const withHeight = all.filter(({ height }) => height).length;
  const path = geometry.kind === "point" ? { ring: 0, index: 0 } : selection.vertex;
  const use = purpose(feature);
  const setDirection = (direction_deg: number | null) =>
    role.kind === "work" && role.pattern.kind === "scan"
      ? editFeature(index, (old) => ({
          ...old,
          role: { kind: "work", pattern: { ...role.pattern, direction_deg } as typeof role.pattern },
        }))
      : undefined;

  return (
    <section className="details" aria-label={t.shapes.selected}>
      <header>
        <h2>{t.shapes.summary(t.shapes.kinds[geometry.kind], all.length, rings(geometry).length - 1)}</h2>
        <IconButton icon={Focus} label={t.shapes.show} onClick={() => showPlaces(all)} />
        <IconButton icon={Trash2} label={t.shapes.delete} onClick={() => remove({ feature: index })} />
        <IconButton icon={X} label={t.shapes.deselect} onClick={() => select(null)} />
      </header>
      <Field
        name="shape"
        label={t.shapes.name}
        text={feature.name}
        onCommit={(name) => editFeature(index, (old) => ({ ...old, name }))}
      />
      <label className="field row">
        {t.shapes.role}
        <select
          name="role"
          value={use}
          onChange={({ target }) => editFeature(index, (old) => withUse(old, target.value as Use))}
        >
          {USES.filter((option) => option === use || suits(option, feature)).map((option) => (
            <option key={option} value={option}>
              {t.shapes.uses[option]}
            </option>
          ))}
        </select>
      </label>
      {role.kind === "work" && role.pattern.kind === "scan" && (
        <NumberField
          name="direction"
          label={t.shapes.direction}
          unit={t.units.degrees}
          value={role.pattern.direction_deg}
          range={[0, 360]}
          onChange={setDirection}
          empty={{ means: t.shapes.quickest, onChange: () => setDirection(null) }}
        />
      )}
      {withHeight > 0 && (
        <div className="heights">
          <p className="muted">{t.shapes.ownHeights(withHeight)}</p>
          <Button icon={Eraser} onClick={() => editGeometry(index, withoutHeights)}>
            {t.shapes.removeHeights}
          </Button>
        </div>
      )}
      {path ? (
        <VertexDetails index={index} geometry={geometry} path={path} />
      ) : (
        <p className="muted">{t.shapes.editHint}</p>
      )}
      {notes && <p className="notes">{notes}</p>}
    </section>
  );
}
