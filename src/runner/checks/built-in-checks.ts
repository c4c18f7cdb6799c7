import type { RuleFinding } from "../../checks/rules/apply-rules.ts";
import type { Tree } from "../../core/changes.ts";
import type { CheckResult } from "../../core/checks.ts";
import type { CheckRequest } from "../../core/run/events.ts";
import {
  affectsTidewave,
  connectTidewave,
  smokeTest,
  type Tidewave,
  tidewaveUrlOf,
} from "../../profiles/phoenix/tidewave.ts";
import type { RunContext } from "../context.ts";
import { unmetArtifacts } from "../files/artifacts.ts";

/** The checks that are no shell command. Each speaks only when it has found something wrong. */
export async function runBuiltInChecks(
  context: RunContext,
  request: CheckRequest,
  tree: Tree,
  changed: string[],
): Promise<CheckResult[]> {
  if (context.state.plan.isPipeline) return request.purpose === "gate" ? lostArtifacts(context) : [];
  if (changed.some(affectsTidewave)) context.tidewaveUrl = undefined;
  const failure =
    request.purpose === "task"
      ? ((await brokenRules(context, request.since, tree, changed)) ?? (await runtimeErrors(context)))
      : undefined;
  const found = failure ?? (request.tier === "final" ? await smoke(context, request.since, tree) : undefined);
  return found ? [found] : [];
}

export async function markRuntimeLog(context: RunContext): Promise<void> {
  context.logMark = await (await tidewave(context))?.mark();
}

export const describeRuleFinding = ({ path, line, rule, message }: RuleFinding): string =>
  `${path}:${line}: ${message} (${rule})`;

function lostArtifacts(context: RunContext): CheckResult[] {
  const done = [...context.state.tasks.values()].filter((step) => step.state === "done");
  const unmet = done.flatMap(({ artifacts = [] }) => unmetArtifacts(context.repository.root, artifacts));
  return unmet.length > 0 ? [failed(context, "artifacts", "A finished step's file is gone.", unmet.join("\n"))] : [];
}

async function brokenRules(
  context: RunContext,
  since: Tree,
  tree: Tree,
  changed: string[],
): Promise<CheckResult | undefined> {
  const { rules, workspace } = context;
  if (!changed.some(rules.applies)) return undefined;
  const findings = (await rules.check(await workspace.changes(since, tree))).filter(({ certain }) => certain);
  const [first] = findings;
  const error = findings.map(describeRuleFinding).join("\n");
  return (
    first && failed(context, "code rules", "A changed line breaks a code rule.", error, `${first.rule} ${first.path}`)
  );
}

async function runtimeErrors(context: RunContext): Promise<CheckResult | undefined> {
  const errors = (context.logMark && (await (await tidewave(context))?.errorsSince(context.logMark))) ?? [];
  return errors.length > 0
    ? failed(context, "runtime log", "The running app has logged new errors.", errors.join("\n"))
    : undefined;
}

async function smoke(context: RunContext, since: Tree, tree: Tree): Promise<CheckResult | undefined> {
  const app = await tidewave(context);
  const code = app && smokeTest(context.managed.document.plan.tasks, await context.workspace.changes(since, tree));
  const result = code ? await app.smoke(code) : undefined;
  return result?.ok === false
    ? failed(context, "smoke test", "The feature fails in the running app.", result.output)
    : undefined;
}

async function tidewave(context: RunContext): Promise<Tidewave | undefined> {
  const { root } = context.planPaths;
  context.tidewaveUrl ??= context.settings.tidewave ?? tidewaveUrlOf(root) ?? false;
  return context.tidewaveUrl === false ? undefined : connectTidewave({ root, url: context.tidewaveUrl });
}

function failed({ mask }: RunContext, name: string, cause: string, text: string, identity = text): CheckResult {
  const error = mask(text).slice(0, 2000);
  const fingerprint = mask(identity).replace(/\d+/g, "").slice(0, 200);
  const diagnosis = {
    class: "agent-correctable",
    kind: name.replace(" ", "-"),
    cause,
    next: "Change the code that it names.",
    error,
    fingerprint,
  } as const;
  return { name, status: "failed", ms: 0, diagnosis };
}
