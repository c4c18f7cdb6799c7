/** How often each line occurs in a text. Layout and blank lines are left out. */
export type Lines = Map<string, number>;

/** Replacing this many lines is no longer a small correction. */
const MANY_LINES = 5;

const withoutLayout = (text: string) => text.replace(/[^\S\n]/g, "");

export function tally(text: string): Lines {
  const counts: Lines = new Map();
  for (const line of withoutLayout(text).split("\n")) if (line) counts.set(line, (counts.get(line) ?? 0) + 1);
  return counts;
}

/** The lines that `one` has more of than `other`. */
export const linesLost = (one: Lines = new Map(), other: Lines = new Map()): string[] =>
  [...one].filter(([line, count]) => count > (other.get(line) ?? 0)).map(([line]) => line);

/** The lines of `text` that those of a tally stand for. */
export function asWritten(lines: string[], text = ""): string[] {
  const wanted = new Set(lines);
  return text.split(/\r?\n/).filter((line) => wanted.has(withoutLayout(line)));
}

export interface EditOfWork {
  /** The file without the earlier work, and with it. */
  was: Lines;
  became: Lines;
  /** The file before the edit, and after it. */
  stood: Lines;
  is: Lines;
  /** The lines that the edit added to other files. */
  elsewhere: Set<string>;
  /** Whose the earlier work is. `commit` is a task's that is committed. */
  owner: "user" | "task" | "commit";
  /** A git command that discards changes took part. */
  byGit: boolean;
}

/**
 * Gives the lines that were lost, if more than half of the work is gone. It is judged by the lines that it added or, if
 * it added none, by those it removed. A task may correct an earlier one's lines, and rewrite those that are committed.
 */
export function isUndone({ was, became, stood, is, elsewhere, owner, byGit }: EditOfWork): string[] | undefined {
  const added = linesLost(became, was);
  const marksIn = (lines: Lines) => new Set(added.length > 0 ? linesLost(lines, was) : linesLost(was, lines));
  const [before, after] = [marksIn(stood), marksIn(is)];
  const marks = [...marksIn(became)].filter((line) => before.has(line));
  const lost = marks.filter((line) => !after.has(line) && !elsewhere.has(line));
  if (lost.length * 2 <= marks.length) return undefined;

  const written = linesLost(is, stood).filter((line) => !was.has(line)).length;
  const isReverted = written === 0 && linesLost(was, is).length === 0;
  const isCorrection = lost.length < MANY_LINES && written * 2 >= lost.length;
  const counts =
    owner === "user" || byGit || (owner === "task" ? !isCorrection : isReverted && linesLost(is, was).length === 0);
  return counts ? (added.length > 0 ? lost : []) : undefined;
}

const DECLARATION =
  /(?:\b(?:function\*?|defp?|fn|func(?: \([^)]*\))?|class|struct|enum|interface|trait) +|^(?:export )?(?:const|type) +|\bexports\.)(\w+)/gm;
const METHOD = /^[ \t]*(?:async |static )*(\w+)\(.*\{/gm;
const namesIn = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, name]) => name);

/** Whether all that the work declared is still declared, in at least half as many new lines as were lost. */
export function isRewritten(texts: Record<"was" | "became" | "stood" | "is", string>, lost: string[]): boolean {
  const [old, kept] = [texts.was, texts.is].map(
    (text) => new Set([...namesIn(text, DECLARATION), ...namesIn(text, METHOD)]),
  );
  const declared = namesIn(texts.became, DECLARATION).filter((name) => !old?.has(name));
  const written = linesLost(tally(texts.is), tally(texts.stood));
  return declared.length > 0 && declared.every((name) => kept?.has(name)) && written.length * 2 >= lost.length;
}
