// A terminal that supports synchronised output shows a frame only once it is whole.
const [BEGIN, END] = ["\x1b[?2026h", "\x1b[?2026l"];
// With wrapping off, a character that is wider than we think cannot add a row that would never be erased.
const [NO_WRAP, WRAP] = ["\x1b[?7l", "\x1b[?7h"];
const ERASE_BELOW = "\x1b[J";

/**
 * The rows at the foot of a terminal that are drawn again and again, below the lines that stay.
 * The cursor rests on the first row, so erasing counts no rows: a resize or a shell may have changed them unseen.
 * It leaves no mode set between writes, not even a hidden cursor, so `kill -9` leaves a terminal that works.
 */
export class LiveArea {
  readonly #stream: NodeJS.WriteStream;
  #rows: string[] = [];

  constructor(stream: NodeJS.WriteStream) {
    this.#stream = stream;
  }

  show(rows: string[]): void {
    if (rows.length === this.#rows.length && rows.every((row, index) => row === this.#rows[index])) return;
    this.#stream.write(`${BEGIN}\r${ERASE_BELOW}${drawing(rows)}${END}`);
    this.#rows = rows;
  }

  /** Lets `write` put lines on the terminal, above the area. */
  above(write: () => void): void {
    const isShown = this.#rows.length > 0;
    if (isShown) this.#stream.write(`${BEGIN}\r${ERASE_BELOW}`);
    write();
    if (isShown) this.#stream.write(`${drawing(this.#rows)}${END}`);
  }

  /** Makes way for the shell. Under a wrapper such as npx its prompt may be there already, left of the cursor. */
  leave(): void {
    this.#stream.write(ERASE_BELOW);
    this.#rows = [];
  }
}

const drawing = (rows: string[]) =>
  `${NO_WRAP}${rows.join("\n")}${WRAP}\r${"\x1b[A".repeat(Math.max(rows.length - 1, 0))}`;
