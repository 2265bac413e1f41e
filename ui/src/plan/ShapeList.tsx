import { PencilRuler } from "lucide-react";
import { useState } from "react";
import { Empty } from "../components/Empty";
import { VirtualList } from "../components/VirtualList";
import { vertices } from "../lib/geometry";
import { pick } from "../lib/picking";
import { nameOf, purpose } from "../lib/roles";
import { t } from "../messages";
import { selectFeatures, showPlaces, useEditor, useMission } from "../state/editor";
import { ICONS } from "./icons";
import { ShapeDetails } from "./ShapeDetails";

/** With fewer shapes than this, a filter would only be in the way. */
const MANY = 8;

export function ShapeList() {
  const { features } = useMission();
  const selected = useEditor(({ selection }) => selection.features);
  const [filter, setFilter] = useState("");
  if (features.length === 0) return <Empty icon={PencilRuler} title={t.shapes.none} hint={t.shapes.noneHint} />;

  const wanted = features.length < MANY ? "" : filter.trim().toLowerCase();
  const listed = features.flatMap((feature, index) =>
    `${nameOf(feature, index)}\n${t.shapes.uses[purpose(feature)]}`.toLowerCase().includes(wanted) ? index : [],
  );

  function row(place: number) {
    const index = listed[place] ?? -1;
    const feature = features[index];
    if (!feature) return null;
    const use = purpose(feature);
    const Icon = ICONS[use];
    return (
      <button
        type="button"
        className={`row use-${use}`}
        aria-pressed={selected.includes(index)}
        onClick={(event) => selectFeatures(pick(selected, index, event, Number, listed))}
        onDoubleClick={() => showPlaces(vertices(feature.geometry))}
      >
        <Icon />
        <span className="clip">{nameOf(feature, index)}</span>
        <small>{t.shapes.uses[use]}</small>
      </button>
    );
  }

  return (
    <>
      {features.length >= MANY && (
        <input
          className="shape-filter"
          value={filter}
          aria-label={t.shapes.filter}
          placeholder={t.shapes.filter}
          onChange={({ target }) => setFilter(target.value)}
        />
      )}
      <VirtualList
        className="shape-list"
        label={t.plan.panels.shapes}
        count={listed.length}
        rowHeight={32}
        reveal={listed.indexOf(selected.at(-1) ?? -1)}
      >
        {row}
      </VirtualList>
      <ShapeDetails key={selected[0]} listed={listed} />
    </>
  );
}
