const DAY_MS = 86_400_000;

/** The dates from `first` to `last`, both as YYYY-MM-DD, that fall on one of the weekdays. Sunday is 0. */
export function datesBetween(first: string, last: string, weekdays: number[]): string[] {
  const start = Date.parse(first);
  const dates = Array.from(
    { length: (Date.parse(last) - start) / DAY_MS + 1 },
    (_, day) => new Date(start + day * DAY_MS),
  );
  return dates.filter((date) => weekdays.includes(date.getUTCDay())).map((date) => date.toISOString().slice(0, 10));
}

/** A moment as a `datetime-local` input writes it. */
export function localText(moment: Date): string {
  return new Date(moment.getTime() - moment.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}
