import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";

/** A write that the operating system refused. */
export interface RefusedWrite {
  path: string;
  /** What must be writable for it to succeed. */
  needs: string;
}

const REFUSAL =
  process.platform === "darwin" ? /\bEPERM\b|operation not permitted/i : /\bEROFS\b|read-only file ?system/i;
const NEAR = 500;
/** A quote that a path follows opens an inner quotation, as when a test runner quotes the whole error. */
const QUOTED = /(?<![\w])['"`‘]([^'"`‘’]+)['"`’](?!\.*[\w/])/g;
const ABSOLUTE = /(?<![\w./~-])\/[^\s'"`:,()]+/g;
/** With no quotes around it, a path that holds spaces ends where the reason begins. */
const SPACED_BEFORE_THE_REASON = /(?:^| )(\/(?:(?! \/)[^:'"`])+?)(?:: | \()$/;
const BEFORE_THE_REASON = /([^\s:'"`]+): $/;

/**
 * The path in an error that says a write was refused. Programs put it before the reason or after it, in quotes or
 * not, so `isRefused` picks among the words that could be it. `text` may be a line of JSON that holds the error.
 */
export function refusedWriteIn(
  text: string,
  cwd: string,
  isRefused: (path: string) => boolean,
): RefusedWrite | undefined {
  const at = text.search(REFUSAL);
  if (at < 0) return undefined;
  const [before, after] = [text.slice(Math.max(0, at - NEAR), at), text.slice(at, at + NEAR)].map(linesOf);
  const lead = before?.at(-1) ?? "";
  const line = lead + after?.[0];
  const words = [
    ...[...line.matchAll(QUOTED)].map((match) => match[1] ?? "").reverse(),
    ...((SPACED_BEFORE_THE_REASON.exec(lead) ?? BEFORE_THE_REASON.exec(lead))?.slice(1) ?? []),
    // What starts the line is the program that speaks, such as `/bin/sh: `.
    ...(line.replace(/^\S+: /, "").match(ABSOLUTE) ?? []).reverse(),
  ];
  const path = words.map((word) => resolve(cwd, word)).find(isRefused);
  if (path === undefined) return undefined;
  const isFolder = /mkdir|create (\w+ )?directory/i.test(line);
  return { path, needs: isFolder || existsSync(path) ? path : dirname(path) };
}

/** In JSON a line also ends at an escaped line break, and where its string begins or ends. */
const linesOf = (text: string): string[] =>
  text.split(/\n|\\n|":"|(?<!\\)"[,}]["{\]}]/).map((line) => line.replaceAll('\\"', '"'));
