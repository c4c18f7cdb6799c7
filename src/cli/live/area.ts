// A terminal that supports synchronised output shows a frame only once it is whole.
const [BEGIN, END] = ["\x1b[?2026h", "\x1b[?2026l"];
// With wrapping off, a character that is wider than we think cannot add a row that would never be erased.
const [NO_WRAP, WRAP] = ["\x1b[?7l", "\x1b[?7h"];

/**
 * The rows at the foot of a terminal that are drawn again and again, below the lines that stay.
 * It leaves no mode set between writes, not even a hidden cursor, so `kill -9` leaves a terminal that works.
 */
export class LiveArea {
  readonly #stream: NodeJS.WriteStream;
  readonly #widthOf: (row: string) => number;
  #rows: string[] = [];

  constructor(stream: NodeJS.WriteStream, widthOf: (row: string) => number) {
    this.#widthOf = widthOf;
    this.#stream = stream;
  }

  show(rows: string[]): void {
    if (rows.join("\n") === this.#rows.join("\n")) return;
    this.#stream.write(`${BEGIN}${this.#erasure()}${drawing(rows)}${END}`);
    this.#rows = rows;
  }

  /** Lets `write` put lines on the terminal, above the area. */
  above(write: () => void): void {
    const isShown = this.#rows.length > 0;
    if (isShown) this.#stream.write(`${BEGIN}${this.#erasure()}`);
    write();
    if (isShown) this.#stream.write(`${drawing(this.#rows)}${END}`);
  }

  /** After Ctrl-Z the rows above the cursor are the shell's. */
  forget(): void {
    this.#rows = [];
  }

  /** A window that has become narrower has folded the rows. */
  #erasure(): string {
    const { columns } = this.#stream;
    const height = this.#rows.reduce((sum, row) => sum + Math.max(1, Math.ceil(this.#widthOf(row) / columns)), 0);
    return height > 0 ? `\r\x1b[${height}A\x1b[J` : "";
  }
}

const drawing = (rows: string[]) => `${NO_WRAP}${rows.map((row) => `${row}\n`).join("")}${WRAP}`;
