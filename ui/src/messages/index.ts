import { en } from "./en";

/** What a translation must provide. */
export type Messages = typeof en;

/** Every word that the interface shows. */
export const t: Messages = en;
