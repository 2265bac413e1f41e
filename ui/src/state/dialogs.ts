import type { ReactNode } from "react";
import { create } from "zustand";

/** The open dialogs. A later one lies over an earlier one. */
export const useDialogs = create<{ open: { id: number; node: ReactNode }[] }>(() => ({ open: [] }));

let opened = 0;

/** Shows a dialog until it calls `close`, and gives back what it was closed with. Backing out gives null. */
export function showDialog<Answer = never>(render: (close: (answer?: Answer) => void) => ReactNode) {
  const id = ++opened;
  const opener = document.activeElement;
  return new Promise<Answer | null>((resolve) => {
    const node = render((answer) => {
      useDialogs.setState(({ open }) => ({ open: open.filter((dialog) => dialog.id !== id) }));
      resolve(answer ?? null);
      setTimeout(() => opener instanceof HTMLElement && document.activeElement === document.body && opener.focus());
    });
    useDialogs.setState(({ open }) => ({ open: [...open, { id, node }] }));
  });
}
