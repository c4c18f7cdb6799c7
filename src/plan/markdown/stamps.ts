import { inertLine } from "../one-line.ts";

/**
 * What pawl writes into a plan is stamped with a comment. A dash alone cannot tell a note from a title that has
 * one, and the stamp lets the reader leave an agent's words uninterpreted.
 */
const DASH = " — ";
const NOTE_STAMP = " <!-- pawl -->";
const ADDED_STAMP = / <!-- added by pawl(?: as (\S{1,80}))? -->/;

export const forReading = (text: string): string =>
  text.replaceAll(NOTE_STAMP, "").replace(new RegExp(ADDED_STAMP, "g"), "");

export function noteText(note: string): string {
  const text = inertLine(note).replaceAll("—", "–");
  return text && DASH + text + NOTE_STAMP;
}

export function withoutNote(raw: string): string {
  const stamp = raw.lastIndexOf(NOTE_STAMP);
  const dash = stamp < 0 ? -1 : raw.lastIndexOf(DASH, stamp);
  return dash < 0 ? raw : raw.slice(0, dash) + raw.slice(stamp + NOTE_STAMP.length);
}

export const addedStamp = (id?: string): string => ` <!-- added by pawl${id ? ` as ${id}` : ""} -->`;

export function addedAs(raw: string): { id?: string } | undefined {
  const found = ADDED_STAMP.exec(raw);
  return found ? { id: found[1] } : undefined;
}

export const withoutStamps = (raw: string): string =>
  withoutNote(raw).replace(ADDED_STAMP, (stamp) => " ".repeat(stamp.length));
