import type { Verdict } from "../core/run/status.ts";
import type { Picture } from "./facts.ts";

/** A report before it has a format. Every string in it is plain text. */
export interface Report {
  title: string;
  blocks: Block[];
}

export type Block =
  | { kind: "heading"; level: 1 | 2 | 3; text: string }
  | { kind: "verdict"; verdict: Verdict; text: string }
  | { kind: "next"; command: string }
  | { kind: "paragraph" | "aside" | "quote"; text: string }
  | { kind: "list"; items: string[] }
  | { kind: "pictures"; pictures: Picture[] }
  /** `subject` says what a row is, where it is no task. */
  | { kind: "tasks"; subject?: string; columns: Column[]; rows: Row[] };

export interface Column {
  name: string;
  isFigure?: boolean;
}

export interface Row {
  id: string;
  title: string;
  note?: string;
  state: string;
  /** One for each column. */
  cells: string[];
}

export const heading = (level: 1 | 2 | 3, text: string): Block => ({ kind: "heading", level, text });

// Each of these gives no block when it has nothing to say.
export const section = (title: string, body: Block[], level: 2 | 3 = 2): Block[] =>
  body.length > 0 ? [heading(level, title), ...body] : [];
export const list = (items: string[]): Block[] => (items.length > 0 ? [{ kind: "list", items }] : []);
export const quote = (text = ""): Block[] => (text.trim() ? [{ kind: "quote", text }] : []);
export const paragraph = (text?: string): Block[] => (text ? [{ kind: "paragraph", text }] : []);
export const aside = (text?: string): Block[] => (text ? [{ kind: "aside", text }] : []);
