import { join } from "node:path";
import { distFile } from "../../system/dist-file.ts";
import type { Environment } from "../../system/supervisor-types.ts";
import type { Invocation } from "./invocations.ts";
import { quoted, type Selection, type TestRunner } from "./runners.ts";

export const REPORT = "{report}";

/** A check's command and variables, changed so that its runners write reports. */
export interface Instrumented {
  script: string;
  env: Environment;
  /** The runner was given its arguments directly, so a pass with no report was cut short. */
  owesReport: boolean;
}

export interface Wishes {
  /** Reports go here, each with its runner's place in `runners` at the start of its name. Missing if none is due. */
  folder?: string;
  runners: TestRunner[];
  only?: Selection;
  /** Linters in a package script are skipped. */
  testsOnly?: boolean;
}

export function instrument(
  original: string,
  invocations: Invocation[],
  base: Environment,
  wishes: Wishes,
): Instrumented {
  const { folder = "", runners, only, testsOnly } = wishes;
  const hasOwnReport = original.includes(REPORT);
  const env: Environment = { ...base, PAWL_TEST_REPORT: folder ? join(folder, "own") : undefined };
  const preloaded: { script: string; args: string[] }[] = [];
  const variables = new Map<TestRunner, string[][]>();
  let script = original;
  let owesReport = hasOwnReport;

  // From the last, so that an edit moves no place that is still to be edited.
  for (const [index, { runner, command, opening }] of [...invocations.entries()].reverse()) {
    const report = join(folder, `${runners.indexOf(runner)}-${index}`);
    const args = (hasOwnReport ? runner.ownReportArgs : runner.args?.(report, command)) ?? [];
    const isDirect = opening && !runner.onlyByVariable && (!runner.rewrite || opening.from !== undefined);
    const selection = (only && runner.only?.(only, command)) ?? [];
    const added = [...(isDirect ? args : []), ...selection];
    if (opening) {
      const { at, lead, from = at } = opening;
      const own = script.slice(from, at);
      const words = added.length > 0 ? [...lead, ...added].map(quoted) : [];
      const start = own && runner.rewrite && !hasOwnReport ? runner.rewrite(own) : own;
      script = script.slice(0, from) + [start, ...words].join(" ") + script.slice(at);
    }
    if (!hasOwnReport) Object.assign(env, runner.env?.(report, base));
    if (args.length === 0) continue;
    if (isDirect) owesReport ||= runner.stream === undefined && args.some((arg) => arg.includes(report));
    else if (runner.variable) variables.set(runner, [...(variables.get(runner) ?? []), args]);
    else if (runner.nodeScript) {
      preloaded.push({
        script: runner.nodeScript.source,
        args: [...(runner.args?.(`${report}-{pid}`, command) ?? []), ...selection],
      });
    }
  }

  const append = (name: string, words: string[]) => {
    env[name] = [env[name], ...words.map((word) => JSON.stringify(word))].filter(Boolean).join(" ");
  };
  for (const [{ variable = "" }, [args = [], ...others]] of variables) {
    // One variable cannot suit commands that need different arguments.
    if (others.every((other) => other.length === args.length)) append(variable, args);
  }
  if (preloaded.length > 0 || testsOnly) append("NODE_OPTIONS", [`--require=${distFile("node-preload.cjs")}`]);
  if (env.NODE_OPTIONS !== base.NODE_OPTIONS) {
    const added = env.NODE_OPTIONS?.slice(base.NODE_OPTIONS?.length);
    env.PAWL_PRELOAD = JSON.stringify({ added, runners: preloaded, testsOnly });
  }
  return {
    script: script.replace(/(["']?)\{report\}\1/g, () => quoted(join(folder, "report"))),
    env,
    // Behind a condition, a runner may rightly not have run.
    owesReport: owesReport && !/\|\||\b(?:if|case|for)\s/.test(original),
  };
}
