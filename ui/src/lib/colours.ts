const COLOURS = 8;

/** The class that sets `--aircraft`. Names that end in the same number, like A2 and sim-2, share a colour. */
export function colourClass(name: string): string {
  const number = /\d{1,6}$/.exec(name)?.[0];
  const key = number ? Number(number) : Array.from(name).reduce((sum, letter) => sum + letter.charCodeAt(0), 0);
  return `colour-${key % COLOURS}`;
}
