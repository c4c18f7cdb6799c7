import measure from "fast-string-truncated-width";
import { type Piece, plain } from "../terminal.ts";

/** No window is as wide as this, so the rest of a text need not be measured. */
const LONGEST = 1000;

const textOf = (piece: Piece) => (typeof piece === "string" ? piece : piece[1]);
const withText = (piece: Piece, text: string): Piece => (typeof piece === "string" ? text : [piece[0], text]);
/** Secrets are masked before any cut, since half of one would not be known. */
const flat = (piece: Piece) =>
  plain(textOf(piece))
    .slice(0, LONGEST)
    .replace(/[\n\t\u2028\u2029]+/g, " ");

export const widthOf = (pieces: Piece[]): number => measure(pieces.map(flat).join("")).width;

/** The pieces as one row of at most `width` cells. */
export function cutTo(pieces: Piece[], width: number): Piece[] {
  const isCut = widthOf(pieces) > width;
  let room = isCut ? width - 1 : width;
  const row: Piece[] = [];
  for (const piece of pieces) {
    const text = flat(piece);
    const { index, truncated, width: used } = measure(text, { limit: Math.max(room, 0) });
    row.push(withText(piece, truncated ? `${text.slice(0, index)}…` : text));
    if (truncated) break;
    room -= used;
  }
  return row;
}

/** `right` is set against the right edge, and `left` is cut to leave it room. */
export function spread(left: Piece[], right: Piece[], width: number): Piece[] {
  const room = width - widthOf(right);
  const cut = cutTo(left, room - 2);
  return [...cut, " ".repeat(Math.max(room - widthOf(cut), 0)), ...right];
}
