import { Focus, Trash2, X } from "lucide-react";
import { api } from "../api/client";
import type { Feature, HeightReference, Vertex } from "../api/generated";
import { IconButton } from "../components/Button";
import { Field, type Layout } from "../components/Field";
import { NumberField, numberText } from "../components/Numbers";
import { optionsOf, Select } from "../components/Select";
import { position } from "../lib/format";
import { vertexAt, withHeight, withWaypoint, type VertexPath } from "../lib/geometry";
import { purpose } from "../lib/roles";
import { unitOf } from "../lib/units";
import { t } from "../messages";
import { currentMission, editVertices, remove, selectVertices, showPlaces, useSettings } from "../state/editor";
import { ActionList } from "./ActionList";

interface PositionProps {
  index: number;
  path: VertexPath;
  vertex: Vertex;
  layout?: Layout;
}

export function PositionField({ index, path, vertex, layout = "stacked" }: PositionProps) {
  const moveTo = async (text: string) => {
    const place = await api.position(text);
    // The point may have been deleted while the station read the text.
    const geometry = currentMission().features[index]?.geometry;
    if (geometry && vertexAt(geometry, path) === vertex) editVertices(index, [path], (old) => ({ ...old, ...place }));
  };
  return <Field name="vertex" layout={layout} label={t.points.position} text={position(vertex)} onCommit={moveTo} />;
}

interface FlightProps {
  index: number;
  paths: VertexPath[];
  /** The vertices at `paths`. */
  points: Vertex[];
  layout?: Layout;
}

/** The value that all have, or undefined if they differ. */
const shared = <T,>(values: T[]) => (values.every((value) => value === values[0]) ? values[0] : undefined);

/** Height, its reference and speed, for one point or for several at once. Left empty, the mission's apply. */
export function FlightFields({ index, paths, points, layout }: FlightProps) {
  const { altitude_m, speed_m_s } = useSettings();
  const change = (changed: (vertex: Vertex) => Vertex) => editVertices(index, paths, changed);
  const metres = shared(points.map(({ height }) => height?.metres ?? null));
  const speed = shared(points.map(({ waypoint }) => waypoint?.speed_m_s ?? null));
  const above = shared(points.map(({ height }) => height?.above ?? "ground"));
  const setHeight = (part: { metres: number } | { above: HeightReference }) =>
    change((vertex) => withHeight(vertex, { metres: altitude_m, above: "ground", ...vertex.height, ...part }));
  return (
    <>
      <NumberField
        name="height"
        layout={layout}
        label={t.points.height}
        quantity="length"
        range={[-500, 10_000]}
        value={metres ?? null}
        placeholder={metres === undefined ? t.shapes.mixed : numberText(unitOf("length").shown(altitude_m))}
        onChange={(metres) => setHeight({ metres })}
        onClear={() => change((vertex) => withHeight(vertex, undefined))}
      />
      <Select
        name="above"
        layout={layout}
        label={t.points.above}
        prompt={t.shapes.mixed}
        value={above ?? null}
        options={optionsOf(t.points.references)}
        onChange={(above) => setHeight({ above })}
      />
      <NumberField
        name="speed"
        layout={layout}
        label={t.points.speed}
        quantity="speed"
        value={speed ?? null}
        placeholder={speed === undefined ? t.shapes.mixed : numberText(unitOf("speed").shown(speed_m_s))}
        onChange={(speed_m_s) => change((vertex) => withWaypoint(vertex, { speed_m_s }))}
        onClear={() => change((vertex) => withWaypoint(vertex, { speed_m_s: null }))}
      />
    </>
  );
}

export function PointDetails({ index, feature, paths }: { index: number; feature: Feature; paths: VertexPath[] }) {
  const points = paths.flatMap((path) => vertexAt(feature.geometry, path) ?? []);
  const [[path], [first]] = [paths, points];
  if (!path || !first) return null;
  const actions = shared(points.map(({ waypoint }) => JSON.stringify(waypoint?.actions ?? [])));
  return (
    <section key={`${path.ring}/${path.index}/${paths.length}`} className="details" aria-label={t.points.selected}>
      <header>
        <h2>{points.length === 1 ? t.points.one(path.index + 1) : t.points.several(points.length)}</h2>
        <IconButton icon={Focus} label={t.shapes.show} onClick={() => showPlaces(points)} />
        <IconButton
          icon={Trash2}
          label={t.points.delete}
          onClick={() => remove({ features: [index], vertices: paths })}
        />
        <IconButton icon={X} label={t.shapes.deselect} onClick={() => selectVertices([])} />
      </header>
      {points.length === 1 && <PositionField index={index} path={path} vertex={first} />}
      {purpose(feature) === "waypoint" && (
        <>
          <FlightFields index={index} paths={paths} points={points} />
          <ActionList
            at={first}
            actions={actions === undefined ? null : (first.waypoint?.actions ?? [])}
            onChange={(change) =>
              editVertices(index, paths, (vertex) =>
                withWaypoint(vertex, { actions: change(vertex.waypoint?.actions ?? []) }),
              )
            }
          />
        </>
      )}
    </section>
  );
}
