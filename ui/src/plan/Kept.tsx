import { Bookmark, BookmarkX } from "lucide-react";
import { IconButton } from "../components/Button";
import { Select } from "../components/Select";
import { t } from "../messages";

interface Props<T> {
  label: string;
  current: T;
  builtIn?: T[];
  own: T[];
  onPick: (item: T) => void;
  onKeep: (own: T[]) => void;
}

/** Picks an aircraft or a camera by name, and keeps the user's own for other missions. */
export function Kept<T extends { name: string }>({ label, current, builtIn = [], own, onPick, onKeep }: Props<T>) {
  const all = [...own, ...builtIn];
  const same = all.findIndex((item) => JSON.stringify(item) === JSON.stringify(current));
  const others = own.filter(({ name }) => name !== current.name);
  const isKept = same >= 0 && same < own.length;
  return (
    <div className="kept">
      <Select
        name="kept"
        layout="bare"
        label={label}
        disabled={all.length === 0}
        value={same < 0 ? null : String(same)}
        options={all.map(({ name }, index) => [String(index), name])}
        onChange={(index) => onPick(all[Number(index)] ?? current)}
      />
      <IconButton
        icon={isKept ? BookmarkX : Bookmark}
        label={isKept ? t.fleet.forget : current.name ? t.fleet.keep : t.fleet.nameFirst}
        disabled={!isKept && (same >= 0 || !current.name)}
        onClick={() => onKeep(isKept ? others : [...others, current])}
      />
    </div>
  );
}
