import { useVirtualizer } from "@tanstack/react-virtual";
import { useEffect, useRef, type ReactNode } from "react";

interface Props {
  label: string;
  className?: string;
  count: number;
  /** Exact, unless the rows are `measured`. */
  rowHeight: number;
  measured?: boolean;
  /** A row to keep in view. */
  reveal?: number;
  keyOf?: (index: number) => string | number;
  /** Told which rows are on screen, so that they can be fetched. */
  onRange?: (first: number, last: number) => void;
  children: (index: number) => ReactNode;
}

/** A list of any length, of which only the rows in view exist. */
export function VirtualList(props: Props) {
  const { label, className = "", count, rowHeight, measured, reveal = -1, keyOf, onRange, children } = props;
  const scroller = useRef<HTMLDivElement>(null);
  // eslint-disable-next-line react-hooks/incompatible-library -- nothing here is memoised
  const list = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    getItemKey: measured ? keyOf : undefined,
    overscan: measured ? 2 : 4,
  });
  const rows = list.getVirtualItems();
  const [first = 0, last = 0] = [rows[0]?.index, rows.at(-1)?.index];
  useEffect(() => onRange?.(first, last), [onRange, first, last]);
  useEffect(() => {
    if (reveal >= 0) list.scrollToIndex(reveal);
  }, [list, reveal]);

  return (
    <div ref={scroller} className={`virtual ${className}`} tabIndex={0} role="group" aria-label={label}>
      <ul style={{ height: list.getTotalSize(), paddingTop: rows[0]?.start }}>
        {rows.map(({ index }) => (
          <li
            key={keyOf?.(index) ?? index}
            ref={measured ? list.measureElement : undefined}
            data-index={index}
            aria-posinset={index + 1}
            aria-setsize={count}
            style={{ height: measured ? undefined : rowHeight }}
          >
            {children(index)}
          </li>
        ))}
      </ul>
    </div>
  );
}
