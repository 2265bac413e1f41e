/** Reads a typed number, with a decimal point or a decimal comma. Anything doubtful is refused. */
export function parseNumber(typed: string): number | null {
  const text = typed.trim();
  // 1,200 is twelve hundred to some and just over one to others.
  if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(text)) return null;
  return /^[+-]?(\d+[.,]?\d*|[.,]\d+)$/.test(text) ? Number(text.replace(",", ".")) : null;
}

/** Reads numbers set apart by spaces, semicolons, or a comma and a space. */
export function parseNumbers(typed: string): number[] | null {
  const words = typed.split(/,\s|[\s;；，]/).filter(Boolean);
  const numbers = words.flatMap((word) => (word.includes(",") ? [] : (parseNumber(word) ?? [])));
  return numbers.length === words.length ? numbers : null;
}

/** Reads names set apart by spaces or punctuation. */
export const parseNames = (typed: string) => typed.split(/[\s,;，、；]+/).filter(Boolean);
