import { stripVTControlCharacters } from "node:util";
import type { Diagnosis } from "../core/failure.ts";
import { FAILED_CHECK, FAILED_TEST, KINDS, type Kind } from "./failure-kinds.ts";
import { fingerprint, withoutContext } from "./fingerprint.ts";
import { type Excerpt, errorFinder } from "./first-error.ts";

/** Longer lines are cut, which bounds the cost of every pattern. */
export const MAX_LINE = 4_000;
const SHOWN_LINE = 500;
const SHOWN = 2_000;
const TEST_HEADING = /^\s*(>|--- FAIL|---- |_+ |✖|●|\(fail\)|not ok |FAIL\b|ERROR: \S+ \(|\d+\) )/;

export interface Circumstances {
  root: string;
  /** The exit status. */
  code?: number;
  /** Hides secrets. It sees the error before anything is cut from it. */
  mask?: (text: string) => string;
}

/** Finds the first real error in a failed command's output, and says whose it is to fix. */
export function diagnose(output: string, how: Circumstances): Diagnosis {
  const finder = errorFinder();
  for (const line of output.split("\n")) finder.read(plainLine(line.slice(0, MAX_LINE)));
  return explain(finder.firstError(how.code), how);
}

/** A line as a terminal would leave it: no colours, and only the last state of a progress bar. */
export function plainLine(raw: string): string {
  const line = (raw.includes("\x1b") ? stripVTControlCharacters(raw) : raw).trimEnd();
  return line.slice(line.lastIndexOf("\r") + 1);
}

export function explain(
  excerpt: Excerpt,
  { root, code, mask = (text) => text }: Circumstances,
  known?: Kind,
): Diagnosis {
  const text = mask(excerpt.lines.join("\n"))
    .replaceAll(`file://${root}/`, "")
    .replaceAll(`${root}/`, "")
    .replaceAll(`(${root})`, "(.)");
  const lines = text.split("\n").map((line) => shorten(line, SHOWN_LINE));
  const kind = known ?? classify(excerpt.rank, lines);
  const silence = `It printed no error${code === undefined ? "" : `, and exited with status ${code}`}.`;
  const shown = text === "" ? [silence] : lines;
  // Of a tail, the end matters most.
  const error = excerpt.rank ? shorten(shown.join("\n"), SHOWN) : shown.join("\n").slice(-SHOWN);
  return { ...kind, error, fingerprint: fingerprint(kind.kind, shown) };
}

function classify(rank: Excerpt["rank"], lines: string[]): Kind {
  // A test's name and quoted source may say anything.
  const isTest = rank === "test";
  const text = withoutContext(lines)
    .filter((line) => !isTest || !TEST_HEADING.test(line))
    .join("\n");
  for (const { pattern, ...row } of KINDS) {
    const match = pattern.exec(text);
    if (!match) continue;
    const fill = (sentence: string) => sentence.replace("$1", () => match.slice(1).find(Boolean) ?? "");
    return { ...row, cause: fill(row.cause), next: fill(row.next) };
  }
  return isTest ? FAILED_TEST : FAILED_CHECK;
}

const shorten = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1)}…` : text;
