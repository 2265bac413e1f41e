import type { LucideIcon } from "lucide-react";
import { Button } from "./Button";

interface Props<Name extends string> {
  icons: Record<Name, LucideIcon>;
  labels: Record<NoInfer<Name>, string>;
  /** Shown beside a label, unless it is zero. */
  counts?: Partial<Record<NoInfer<Name>, number>>;
  current: NoInfer<Name>;
  onPick: (name: Name) => void;
}

export function Tabs<Name extends string>({ icons, labels, counts, current, onPick }: Props<Name>) {
  return (
    <div className="tabs">
      {(Object.keys(icons) as Name[]).map((name) => (
        <Button
          key={name}
          icon={icons[name]}
          look="quiet"
          title={labels[name]}
          aria-current={name === current}
          onClick={() => onPick(name)}
        >
          <span>{labels[name]}</span>
          {Boolean(counts?.[name]) && <span className="count">{counts?.[name]}</span>}
        </Button>
      ))}
    </div>
  );
}
