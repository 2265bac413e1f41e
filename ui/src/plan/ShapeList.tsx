import { PencilRuler } from "lucide-react";
import { memo, useEffect, useRef, useState } from "react";
import type { Feature } from "../api/generated";
import { Button } from "../components/Button";
import { vertices } from "../lib/geometry";
import { purpose, suits, USES, withUse, type Use } from "../lib/roles";
import { t } from "../messages";
import { editFeatures, select, showPlaces, useEditor, useMission } from "../state/editor";
import { notify } from "../state/notices";
import { USE_ICONS } from "./icons";
import { ShapeDetails } from "./ShapeDetails";

const PAGE = 200;
/** With fewer shapes than this, a filter would only be in the way. */
const MANY = 8;

const nameOf = (feature: Feature, index: number) =>
  feature.name || t.shapes.numbered(t.shapes.kinds[feature.geometry.kind], index + 1);

const Row = memo(function Row({ feature, index, selected }: { feature: Feature; index: number; selected: boolean }) {
  const row = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (selected) row.current?.scrollIntoView({ block: "nearest" });
  }, [selected]);
  const use = purpose(feature);
  const Icon = USE_ICONS[use];
  return (
    <li ref={row}>
      <button
        type="button"
        className={`row use-${use}`}
        aria-current={selected}
        onClick={() => select({ feature: index })}
        onDoubleClick={() => showPlaces(vertices(feature.geometry))}
      >
        <Icon />
        <span className="clip">{nameOf(feature, index)}</span>
        <small>{t.shapes.uses[use]}</small>
      </button>
    </li>
  );
});

function SetAll({ features, filtered }: { features: Feature[]; filtered: boolean }) {
  const apply = (use: Use) => {
    const suited = new Set(features.filter((feature) => suits(use, feature)));
    editFeatures((feature) => (suited.has(feature) ? withUse(feature, use) : feature));
    const title = t.shapes.allSet(suited.size, t.shapes.uses[use], features.length - suited.size);
    notify({ tone: "success", topic: "edit", title });
  };
  const label = t.shapes.setAll(features.length, filtered);
  return (
    <select name="all-roles" value="" aria-label={label} onChange={({ target }) => apply(target.value as Use)}>
      <option value="" disabled>
        {label}
      </option>
      {USES.filter((use) => features.some((feature) => suits(use, feature))).map((use) => (
        <option key={use} value={use}>
          {t.shapes.uses[use]}
        </option>
      ))}
    </select>
  );
}

export function ShapeList() {
  const { features } = useMission();
  const selection = useEditor((state) => state.selection);
  const [filter, setFilter] = useState("");
  const [limit, setLimit] = useState(PAGE);

  if (features.length === 0) {
    return (
      <div className="empty">
        <PencilRuler />
        <h2>{t.shapes.none}</h2>
        <p>{t.shapes.noneHint}</p>
      </div>
    );
  }

  const wanted = features.length < MANY ? "" : filter.trim().toLowerCase();
  const matches = features
    .map((feature, index) => ({ feature, index }))
    .filter(({ feature, index }) =>
      `${nameOf(feature, index)}\n${t.shapes.uses[purpose(feature)]}`.toLowerCase().includes(wanted),
    );
  const selected = selection && features[selection.feature];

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
      <ul className="shape-list">
        {matches.slice(0, limit).map(({ feature, index }) => (
          <Row key={index} feature={feature} index={index} selected={index === selection?.feature} />
        ))}
        {matches.length > limit && (
          <li>
            <Button look="quiet" onClick={() => setLimit(limit + PAGE)}>
              {t.app.more(matches.length - limit)}
            </Button>
          </li>
        )}
      </ul>
      {selected ? (
        <ShapeDetails key={selection.feature} feature={selected} selection={selection} />
      ) : (
        <div className="details">
          <p className="muted">{t.shapes.selectHint}</p>
          {matches.length > 1 && <SetAll features={matches.map(({ feature }) => feature)} filtered={wanted !== ""} />}
        </div>
      )}
    </>
  );
}
