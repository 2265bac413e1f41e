const COLOURS = 8;

/** Names that end in the same number, like A2 and sim-2, share a colour. */
export function colourNumber(name: string): number {
  const number = /\d{1,6}$/.exec(name)?.[0];
  return (number ? Number(number) : Array.from(name).reduce((sum, letter) => sum + letter.charCodeAt(0), 0)) % COLOURS;
}

/** The class that sets `--aircraft`. */
export const colourClass = (name: string) => `colour-${colourNumber(name)}`;
