import { useMemo, useState, type KeyboardEvent, type PointerEvent } from "react";
import type { Preview } from "../api/generated";
import { Select } from "../components/Select";
import { colourClass } from "../lib/colours";
import { distance, length } from "../lib/format";
import { multiples, roundStep } from "../lib/measure";
import { lowest, nearest, profileOf, stationAt, type Station } from "../lib/profile";
import { unitOf } from "../lib/units";
import { t } from "../messages";
import { markPlace, useSettings } from "../state/editor";
import { point, usePointing } from "../state/pointer";

/** The drawing is this many units each way, and is stretched to fit. */
const SIDE = 1000;
const KEY_STEPS: Partial<Record<string, number>> = { ArrowLeft: -0.01, ArrowRight: 0.01 };

function draw(profile: Station[], clearance_m: number) {
  const total_m = Math.max(1, profile.at(-1)?.along_m ?? 0);
  const low = profile.reduce((least, { ground_m }) => Math.min(least, ground_m), Infinity);
  const high = profile.reduce((most, { path_m }) => Math.max(most, path_m), low + clearance_m);
  const [bottom, top] = [low - 0.1 * (high - low), high + 0.12 * (high - low)];
  const x = (along_m: number) => (SIDE * along_m) / total_m;
  const y = (height_m: number) => (SIDE * (top - height_m)) / (top - bottom);
  const line = (height: (station: Station) => number) =>
    profile.map((station) => `${x(station.along_m).toFixed(1)},${y(height(station)).toFixed(0)}`).join(" ");
  const { shown, stored } = unitOf("length");
  return {
    total_m,
    x,
    y,
    ground: `0,${SIDE} ${line(({ ground_m }) => ground_m)} ${SIDE},${SIDE}`,
    clearance: line(({ ground_m }) => ground_m + clearance_m),
    path: line(({ path_m }) => path_m),
    ticks: multiples(shown(bottom), shown(top), roundStep(shown(top - bottom) / 4)).map(stored),
  };
}

const share = (units: number) => `${(100 * units) / SIDE}%`;

function Chart({
  profile,
  cursor,
  onCursor,
}: {
  profile: Station[];
  cursor?: Station;
  onCursor: (at?: Station) => void;
}) {
  const { clearance_m } = useSettings().limits;
  const { total_m, x, y, ground, clearance, path, ticks } = useMemo(
    () => draw(profile, clearance_m),
    [profile, clearance_m],
  );
  const onPointerMove = ({ currentTarget, clientX }: PointerEvent) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    onCursor(stationAt(profile, (total_m * (clientX - left)) / width));
  };
  const onKeyDown = ({ key }: KeyboardEvent) => {
    const step = KEY_STEPS[key];
    if (step) onCursor(stationAt(profile, (cursor?.along_m ?? 0) + step * total_m) ?? cursor);
  };
  return (
    <div
      className="profile-chart"
      role="slider"
      tabIndex={0}
      aria-label={t.profile.along}
      aria-valuemax={Math.round(total_m)}
      aria-valuenow={Math.round(cursor?.along_m ?? 0)}
      onPointerMove={onPointerMove}
      onPointerLeave={() => onCursor()}
      onKeyDown={onKeyDown}
      onBlur={() => onCursor()}
      onClick={() => cursor && markPlace(cursor)}
    >
      {ticks.map((height) => (
        <small key={height} style={{ top: share(y(height)) }}>
          <span>{length(height)}</span>
        </small>
      ))}
      <svg viewBox={`0 0 ${SIDE} ${SIDE}`} preserveAspectRatio="none">
        <polygon className="ground" points={ground} />
        <polyline className="clearance" points={clearance} />
        <polyline className="flight" points={path} />
      </svg>
      {cursor && (
        <i
          style={{
            left: share(x(cursor.along_m)),
            top: share(y(cursor.path_m)),
            bottom: share(SIDE - y(cursor.ground_m)),
          }}
        />
      )}
    </div>
  );
}

/** One sortie's ground, path and clearance. Pointing at any sortie on the map shows that one, and the place on it. */
export function Profile({ preview: { sorties } }: { preview: Preview }) {
  const profiles = useMemo(() => sorties.map(profileOf), [sorties]);
  const [chosen, setChosen] = useState(0);
  const [own, setOwn] = useState<Station>();
  const onMap = usePointing((pointing) => pointing.onMap);
  const pointed = profiles
    .flatMap((profile, index) => {
      const near = onMap && nearest(profile, onMap.at);
      return near && near.off_m <= onMap.reach_m ? { ...near, index } : [];
    })
    .sort((a, b) => a.off_m - b.off_m)[0];
  if (pointed && pointed.index !== chosen) setChosen(pointed.index);

  const index = chosen < sorties.length ? chosen : 0;
  const profile = profiles[index];
  const low = useMemo(() => profile && lowest(profile), [profile]);
  if (!profile?.length) return null;
  const cursor = own ?? pointed?.station;
  const onCursor = (station?: Station) => {
    setOwn(station);
    point({ onProfile: station ?? null });
  };
  return (
    <div className={`profile ${colourClass(sorties[index]?.track.aircraft ?? "")}`}>
      <div>
        <Select
          name="sortie"
          layout="bare"
          label={t.profile.sortie}
          value={String(index)}
          options={sorties.map(({ track }, index) => [String(index), t.plan.sortie(track.aircraft, track.sortie)])}
          onChange={(index) => setChosen(Number(index))}
        />
        <output>
          {cursor
            ? t.profile.reading(
                distance(cursor.along_m),
                length(cursor.path_m - cursor.ground_m),
                length(cursor.ground_m),
              )
            : low && t.profile.lowest(length(low.path_m - low.ground_m), distance(low.along_m))}
        </output>
        <small className="key">{t.profile.clearance}</small>
      </div>
      <Chart profile={profile} cursor={cursor} onCursor={onCursor} />
    </div>
  );
}
