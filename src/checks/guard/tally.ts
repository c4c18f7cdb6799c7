/** Counts of equal things, for comparing two sides of a diff without regard to order or file. */
export class Tally {
  readonly #counts = new Map<string, number>();

  constructor(items: Iterable<string>) {
    for (const item of items) this.#counts.set(item, (this.#counts.get(item) ?? 0) + 1);
  }

  /** Uses one up, if one is left. */
  take(item: string): boolean {
    const count = this.#counts.get(item) ?? 0;
    if (count > 0) this.#counts.set(item, count - 1);
    return count > 0;
  }
}

/** The items that have no partner in `others`. */
export function unmatched(items: string[], others: string[]): string[] {
  const tally = new Tally(others);
  return items.filter((item) => !tally.take(item));
}

/** A short list for a sentence. */
export function some(items: string[]): string {
  const distinct = [...new Set(items)];
  const shown = distinct.slice(0, 3).map((item) => `\`${item.replace(/\s+/g, " ").slice(0, 80)}\``);
  return shown.join(", ") + (distinct.length > 3 ? ` and ${distinct.length - 3} more` : "");
}
