import { stripVTControlCharacters, styleText } from "node:util";
import { secretMask } from "../system/secrets.ts";
import { LiveArea } from "./live/area.ts";

export type Style = "bold" | "dim" | "red" | "green" | "yellow" | "cyan";

const NARROWEST_COLUMN = 20;

let wrapping: typeof import("fast-wrap-ansi") | undefined;

/** Unicode's widths take as long to load as Node does, and only a window needs them. */
export async function loadWrapping(): Promise<void> {
  wrapping = await import("fast-wrap-ansi");
}

const mask = secretMask(process.env);

/** Text from plans, agents and checks cannot command the terminal, or show a secret. */
export const plain = (text: string): string =>
  mask(stripVTControlCharacters(text).replace(/[^\n\t -~\u00a0-\uffff]|[\u202a-\u202e\u2066-\u2069]/g, ""));

export const liveArea = new LiveArea(process.stdout);

/** One of the process's two streams, written a line at a time. */
export class Printer {
  readonly stream: NodeJS.WriteStream;
  readonly #hasColors: boolean;

  constructor(stream: NodeJS.WriteStream) {
    this.stream = stream;
    this.#hasColors = stream.isTTY && stream.hasColors();
  }

  /** How wide the window is. Nothing in a pipe, in CI or on a terminal that cannot move its cursor: there lines are plain. */
  get width(): number | undefined {
    const { isTTY, columns } = this.stream;
    return isTTY && columns > 0 && !process.env.CI && process.env.TERM !== "dumb" ? columns : undefined;
  }

  /** `text` after `margin`, which is `indent` cells wide. In a window it breaks between words, and keeps the indent. */
  hanging(margin: Piece[], indent: number, text: Piece): void {
    const room = (this.width ?? 0) - indent;
    const fold = (words: string) =>
      !wrapping || room < NARROWEST_COLUMN
        ? words
        : wrapping.wrapAnsi(plain(words), room).replaceAll("\n", `\n${" ".repeat(indent)}`);
    this.line(...margin, typeof text === "string" ? fold(text) : [text[0], fold(text[1])]);
  }

  /** Each piece is plain text, or text with its style. */
  line(...pieces: Piece[]): void {
    this.lines([pieces]);
  }

  lines(lines: Piece[][]): void {
    liveArea.above(() => this.stream.write(lines.map((pieces) => `${this.paint(pieces)}\n`).join("")));
  }

  paint(pieces: Piece[]): string {
    return pieces
      .map((piece) => {
        if (typeof piece === "string") return plain(piece);
        return this.#hasColors && piece[1]
          ? styleText(piece[0], plain(piece[1]), { validateStream: false })
          : plain(piece[1]);
      })
      .join("");
  }
}

export type Piece = string | [Style, string];

export const out = new Printer(process.stdout);
export const err = new Printer(process.stderr);

export const indented = (text: string, by = "  "): string => text.replace(/^(?=.)/gm, by);

/** Without a person at a terminal, pawl never prompts. */
export const canAsk = (): boolean => Boolean(process.stdin.isTTY && process.stdout.isTTY) && !process.env.CI;

export function printJson(value: unknown): void {
  const json = JSON.stringify(value, (_, each) => (typeof each === "string" ? mask(each) : each), 2);
  process.stdout.write(`${json.replace(/[\u007f-\u009f]/g, (code) => `\\u00${code.charCodeAt(0).toString(16)}`)}\n`);
}
