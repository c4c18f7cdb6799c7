import { diagnose } from "../checks/diagnose.ts";
import { findSolutions } from "../knowledge/solutions.ts";
import type { HookCall } from "./call.ts";
import { type FailureStreak, hasFailedTooOften, OTHER_APPROACHES, streakFor, withFailure } from "./failure-streaks.ts";
import { readStreaks, saveStreaks } from "./streak-store.ts";

/** Counts the failure. From the second on, says what they add up to. */
export function afterFailure(call: HookCall): string | undefined {
  const { root = call.cwd, mask, id } = call;
  const earlier = readStreaks(call);
  // The plugin and a run may both have loaded the hooks, and report the same call.
  const isKnown = id !== "" && streakFor(earlier, call)?.lastId === id;
  if (call.isInterrupt || call.isPolling || isKnown) return undefined;

  const status = /^Exit code (\d+)\n?|\s{0,2}Command exited with code (\d+)$/.exec(call.error);
  const code = status ? Number(status[1] ?? status[2]) : undefined;
  const { error, fingerprint, next } = diagnose(call.error.replace(status?.[0] ?? "", ""), { root, code, mask });
  const streaks = withFailure(earlier, call, { error, fingerprint }, Date.now());
  saveStreaks(call, streaks);

  const streak = streakFor(streaks, call);
  if (!streak || streak.failures < 2) return undefined;
  const solutions = findSolutions(root, error).map(({ path }) => path);
  return [
    ...summarizeErrors(streak),
    next,
    ...(solutions.length > 0 ? [`Known solutions that may apply: ${solutions.join(", ")}`] : []),
    ...(hasFailedTooOften(streaks, call)
      ? [`That was the third strike, and a fourth try will be denied. ${OTHER_APPROACHES}`]
      : []),
  ].join("\n\n");
}

function summarizeErrors({ tool, target, failures, errors }: FailureStreak): string[] {
  const fingerprints = errors.map(({ fingerprint }) => fingerprint);
  const number = (at: number) => failures - errors.length + at + 1;
  const listed = errors.map(({ error, fingerprint }, at) => {
    const first = fingerprints.indexOf(fingerprint);
    return first < at ? `Error ${number(at)}: the same as error ${number(first)}.` : `Error ${number(at)}:\n${error}`;
  });
  return [
    `pawl: ${tool} has failed ${failures} times on \`${target.slice(0, 200)}\`.`,
    ...listed,
    adviceFor(fingerprints),
  ];
}

function adviceFor(fingerprints: string[]): string {
  const [last = "", ...earlier] = fingerprints.toReversed();
  if (earlier[0] === last)
    return "It is the same error, so its cause is untouched. Read the source again before another try.";
  if (earlier.includes(last))
    return "An earlier error is back: the fixes undo each other. Find the one cause behind both.";
  return "The error is new, which is progress. Work on the latest one.";
}
