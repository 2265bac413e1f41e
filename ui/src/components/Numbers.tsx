import { parseNumber } from "../lib/parse";
import { unitOf, type Quantity } from "../lib/units";
import { t } from "../messages";
import { Field, type FieldProps } from "./Field";

type Range = [least: number, most: number];

/** Long enough to show what was typed, and short enough to hide what converting it left behind. */
export const numberText = (value: number) => String(Number(value.toFixed(Math.abs(value) < 10 ? 3 : 2)));

interface Props extends Pick<FieldProps, "name" | "label" | "layout" | "placeholder"> {
  quantity: Quantity;
  /** In the model's units, as are `range` and what `onChange` is given. */
  value: number | null;
  range?: Range;
  onChange: (value: number) => void;
  /** Lets the field be left empty. The placeholder says what that means. */
  onClear?: () => void;
}

export function NumberField({ quantity, value, range = [0, 1e6], onChange, onClear, ...rest }: Props) {
  const { symbol, shown, stored } = unitOf(quantity);
  const [least, most] = range;
  const whole = quantity === "count" || quantity === "pixels";
  const check = (text: string) => {
    if (onClear && text.trim() === "") return null;
    const number = parseNumber(text);
    if (number === null) return whole ? t.fields.notWhole : t.fields.notNumber;
    if (whole && !Number.isInteger(number)) return t.fields.notWhole;
    if (stored(number) >= least && stored(number) <= most) return null;
    return t.fields.outOfRange(numberText(shown(least)), numberText(shown(most)));
  };
  const onCommit = (text: string) => {
    const number = parseNumber(text);
    if (number === null) onClear?.();
    else onChange(stored(number));
  };
  const text = value === null ? "" : numberText(shown(value));
  return <Field {...rest} unit={symbol} text={text} check={check} onCommit={onCommit} />;
}

type Name = keyof typeof t.names;

/** The quantity of each number. An `unset` one may be left empty. What can be flown is the planner's to judge. */
export type Specs<T> = {
  [Key in keyof T & Name]?: Quantity | { quantity: Quantity; range?: Range; label?: string; unset?: string };
};

interface NumbersProps<T> {
  of: T;
  specs: Specs<NoInfer<T>>;
  onChange: (changed: T) => void;
}

/** A field for each of some numbers of a record. */
export function Numbers<T extends object>({ of: record, specs, onChange }: NumbersProps<T>) {
  return (Object.entries(specs) as [keyof T & Name, NonNullable<Specs<Record<Name, 0>>[Name]>][]).map(([key, spec]) => {
    const { label = t.names[key], unset, ...rest } = typeof spec === "string" ? { quantity: spec } : spec;
    const set = (value: number | null) => onChange({ ...record, [key]: value });
    return (
      <NumberField
        key={key}
        name={key}
        label={label}
        value={record[key] as number | null}
        placeholder={unset}
        onChange={set}
        onClear={unset === undefined ? undefined : () => set(null)}
        {...rest}
      />
    );
  });
}
