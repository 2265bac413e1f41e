export interface Modifiers {
  shiftKey: boolean;
  ctrlKey: boolean;
  metaKey: boolean;
}

/**
 * The selection after a click, as in a file manager: Ctrl adds or takes away, and Shift reaches from the first
 * item picked along `order`. Where things have no order, Shift does as Ctrl does.
 */
export function pick<T>(
  picked: T[],
  item: T,
  { shiftKey, ctrlKey, metaKey }: Modifiers,
  key: (item: T) => number,
  order?: T[],
): T[] {
  const [anchor] = picked;
  if (shiftKey && order && anchor !== undefined) {
    const [from = -1, to = -1] = [anchor, item].map((end) => order.findIndex((other) => key(other) === key(end)));
    if (from >= 0) return from <= to ? order.slice(from, to + 1) : order.slice(to, from + 1).reverse();
  }
  if (!shiftKey && !ctrlKey && !metaKey) return [item];
  const others = picked.filter((other) => key(other) !== key(item));
  return others.length < picked.length ? others : [...picked, item];
}
