import { type ErrorShape, RANKS } from "../profiles/profile.ts";
import { PROFILES } from "../profiles/profiles.ts";

/** Where two shapes of one rank start on the same line, the earlier here wins. */
const SHAPES: readonly ErrorShape[] = [
  ...PROFILES.flatMap(({ errors }) => errors),
  { rank: "tool", start: /^\S+:\d+(:\d+)?: ((fatal )?error\b|leftover conflict marker)/, until: /^\S/ },
  { rank: "shell", start: /^\S+: ((line )?\d+: )?((exec|eval): )?\S+: (command )?not found$/, until: /^/ },
  { rank: "shell", start: /^\S*env: \S+: No such file or directory$|^zsh:(\d+:)? command not found: /, until: /^/ },
  {
    rank: "general",
    start: /^\s*(\S+: )?\[?(error|Error|ERROR|fatal|Fatal|FATAL)\]?(:| -)? +(?![=:]|0\b|handling)\S/,
    until: /^$/,
  },
  {
    rank: "general",
    start: /^\s*([\w$]+\.)*\w+(Error|Exception): |^\s*(FAIL|FAILED|FAILURE|✗|✘)[: ] *\S/,
    until: /^$/,
  },
  { rank: "general", start: /: (Permission denied|No such file or directory|No space left on device)$/, until: /^/ },
  { rank: "general", start: /^(curl: \(\d+\)|gh:|CONFLICT \(|\S+: \d+: Syntax error|Segmentation fault)/, until: /^$/ },
  { rank: "warning", start: /^\s*warning: /, until: /^$/ },
];
const ANY_START = new RegExp(SHAPES.map(({ start }) => start.source).join("|"));
const FATAL_WARNINGS = /failed due to warnings|aborted after .* due to warnings|too many warnings/;

/** Lines that explain nothing: banners, frames in other people's code, and reports that something else failed. */
const NOISE = new RegExp(
  [
    /^[\s#]*$|^\s*(---|\{|\}|stacktrace:|stack: \|-|\^\^?|Require stack:|Node\.js v.*)$/,
    /^[\s#]*(?![\s#])(at |❯ |[\w.<> ]+ \(|- )?\S*(node:|node_modules\/)\S+:\d+|^[\s#]*at .*\((node:|<anonymous>|.*node_modules\/)|\(node:\S+\)$/,
    /^\s*(duration_ms|failureType|type): |^\s*\((elixir|ex_unit|mix|stdlib|kernel) [\d.]+\) |^note: run with `RUST_BACKTRACE/,
    /^> \S+@\S* \S+$|^npm (error|ERR!)( (Lifecycle|code \d|path|workspace|location|command|A complete log).*)?$|^npm (warn|notice) /,
    /ELIFECYCLE|^error:? (Command failed with exit|script ".*" exited|could not compile|test failed, to rerun|aborting due)/,
    /^info Visit |^g?make(\[\d+\])?: \*\*\* .*Error \d+$|^husky - /,
  ]
    .map(({ source }) => source)
    .join("|"),
);
const LINES = 24;
const LOOK_BACK = 12;
const REMEMBERED = 500;

export interface Excerpt {
  /** Undefined if no line looked like an error, and these are the last ones. */
  rank: ErrorShape["rank"] | undefined;
  lines: string[];
}

interface Capture {
  shape: ErrorShape;
  lines: string[];
  isOpen: boolean;
}

/** The kinds of error that this line may begin. */
export const shapesOf = (line: string, previous = ""): ErrorShape[] =>
  ANY_START.test(line) && !NOISE.test(line)
    ? SHAPES.filter(({ start, follows }) => start.test(line) && follows?.test(previous) !== false)
    : [];

/** Reads output line by line, and holds only the first error of each rank and the latest lines. */
export function errorFinder() {
  const firsts = new Map<ErrorShape["rank"], Capture>();
  let recent: string[] = [];
  let warningsAreFatal = false;

  return {
    read(line: string): void {
      for (const capture of firsts.values()) if (capture.isOpen) extend(capture, line);
      for (const shape of shapesOf(line, recent.at(-1))) {
        if (!firsts.has(shape.rank))
          firsts.set(shape.rank, { shape, lines: [...leadIn(shape, recent), line], isOpen: true });
      }
      warningsAreFatal ||= firsts.has("warning") && FATAL_WARNINGS.test(line);
      if (line !== "" && recent.push(line) > 2 * REMEMBERED) recent = recent.slice(-REMEMBERED);
    },

    firstError(code?: number): Excerpt {
      // 127 is the shell's own word that the command it did not find was the one that mattered.
      const order = [...(code === 127 ? (["shell"] as const) : []), ...RANKS];
      const rank = order.find((each) => firsts.has(each) && (each !== "warning" || warningsAreFatal));
      const found = rank && firsts.get(rank);
      return found ? { rank, lines: found.lines } : this.tail();
    },

    tail: (): Excerpt => ({ rank: undefined, lines: recent.filter((line) => !NOISE.test(line)).slice(-LOOK_BACK) }),
  };
}

function extend(capture: Capture, line: string): void {
  const { start, until } = capture.shape;
  if (until?.test(line) || start.test(line)) capture.isOpen = false;
  else if (explains(capture.shape, line)) capture.isOpen = capture.lines.push(line) < LINES;
}

function leadIn(shape: ErrorShape, recent: string[]): string[] {
  const { from, since, follows } = shape;
  if (follows) return recent.slice(-1);
  if (since) {
    const after = recent.slice(recent.findLastIndex((line) => since.test(line)) + 1);
    return after.filter((line) => explains(shape, line)).slice(0, LOOK_BACK);
  }
  const near = recent.slice(-LOOK_BACK);
  const at = from ? near.findLastIndex((line) => from.test(line)) : -1;
  // A place in other people's code is no better for having its source quoted.
  return at < 0 || NOISE.test(near[at] ?? "") ? [] : near.slice(at).filter((line) => explains(shape, line));
}

const explains = ({ keep }: ErrorShape, line: string): boolean => !NOISE.test(line) && (keep?.test(line) ?? true);
