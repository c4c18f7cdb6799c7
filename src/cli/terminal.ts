import { stripVTControlCharacters, styleText } from "node:util";
import { secretMask } from "../process/secrets.ts";

export type Style = "bold" | "dim" | "red" | "green" | "yellow" | "cyan";

const mask = secretMask(process.env);

/** Text from plans, agents and checks cannot command the terminal, or show a secret. */
export const plain = (text: string): string =>
  mask(stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, ""));

/** One of the process's two streams, written a line at a time. */
export class Printer {
  readonly stream: NodeJS.WriteStream;

  constructor(stream: NodeJS.WriteStream) {
    this.stream = stream;
  }

  /** Each piece is plain text, or text with its style. */
  line(...pieces: Piece[]): void {
    this.stream.write(`${this.paint(pieces)}\n`);
  }

  paint(pieces: Piece[]): string {
    const hasColors = this.stream.isTTY && this.stream.hasColors();
    return pieces
      .map((piece) => {
        if (typeof piece === "string") return plain(piece);
        return hasColors ? styleText(piece[0], plain(piece[1]), { validateStream: false }) : plain(piece[1]);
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
