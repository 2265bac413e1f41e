import { useMemo, type KeyboardEvent } from "react";
import { Empty } from "../components/Empty";
import { VirtualList } from "../components/VirtualList";
import { distance } from "../lib/format";
import { keyOf, pathsOf, vertexAt } from "../lib/geometry";
import { metresBetween } from "../lib/measure";
import { pick } from "../lib/picking";
import { purpose } from "../lib/roles";
import { t } from "../messages";
import { onlyFeature, onlyIndex, selectVertices, showPlaces, useEditor } from "../state/editor";
import { FlightFields, PositionField } from "./PointDetails";

const STEPS: Partial<Record<string, number>> = { ArrowUp: -1, ArrowDown: 1 };

/** Up and down go to the same cell of the next row, as in a spreadsheet. */
function stepRows(event: KeyboardEvent) {
  const [step, cell] = [STEPS[event.key], event.target as HTMLInputElement];
  const row = cell.closest("li");
  if (!step || !row || cell.tagName === "SELECT") return;
  event.preventDefault();
  const next = step < 0 ? row.previousElementSibling : row.nextElementSibling;
  next?.querySelector<HTMLElement>(`[name=${cell.name}]`)?.focus();
}

/** The selected shape's points. It shares its selection with the map. */
export function PointTable() {
  const [index, feature] = [useEditor(onlyIndex), useEditor(onlyFeature)];
  const picked = useEditor(({ selection }) => selection.vertices);
  const paths = useMemo(() => (feature ? pathsOf(feature.geometry) : []), [feature]);
  if (index === undefined || !feature) return <Empty hint={t.points.noneHint} />;

  const keys = new Set(picked.map(keyOf));
  const last = picked.at(-1);
  const isRoute = purpose(feature) === "waypoint";

  const row = (place: number) => {
    const path = paths[place];
    const vertex = path && vertexAt(feature.geometry, path);
    if (!path || !vertex) return null;
    const next = vertexAt(feature.geometry, { ...path, index: path.index + 1 });
    const selected = keys.has(keyOf(path));
    const actions = vertex.waypoint?.actions.map(({ kind }) => t.points.actionNames[kind]).join(", ");
    return (
      <div
        className={`table-row ${selected ? "selected" : ""}`}
        onFocus={({ target }) => target.tagName !== "BUTTON" && !selected && selectVertices([path])}
      >
        <button
          type="button"
          name="number"
          aria-pressed={selected}
          onClick={(event) => selectVertices(pick(picked, path, event, keyOf, paths))}
          onDoubleClick={() => showPlaces([vertex])}
        >
          {path.ring > 0 ? t.points.ofHole(path.ring, path.index + 1) : path.index + 1}
        </button>
        <PositionField index={index} path={path} vertex={vertex} layout="bare" />
        {isRoute && <FlightFields index={index} paths={[path]} points={[vertex]} layout="bare" />}
        <span className="muted clip">{next && distance(metresBetween(vertex, next))}</span>
        {isRoute && (
          <button type="button" name="actions" className="clip" title={actions} onClick={() => selectVertices([path])}>
            {actions?.length ? actions : <span className="muted">{t.points.noActions}</span>}
          </button>
        )}
      </div>
    );
  };

  const { number, position, height, above, speed, leg, actions } = t.points;
  const heads = isRoute ? [number, position, height, above, speed, leg, actions] : [number, position, leg];
  return (
    <div className={`table points ${isRoute ? "route" : ""}`} onKeyDown={stepRows}>
      <div className="table-row head">
        {heads.map((head) => (
          <span key={head} className="clip">
            {head}
          </span>
        ))}
      </div>
      <VirtualList
        key={index}
        label={t.plan.views.points}
        count={paths.length}
        rowHeight={28}
        reveal={last && paths.findIndex((path) => keyOf(path) === keyOf(last))}
      >
        {row}
      </VirtualList>
    </div>
  );
}
