import type { RuleFinding } from "../checks/rules/apply-rules.ts";
import type { Tree } from "../core/changes.ts";
import type { CheckResult } from "../core/checks.ts";
import type { CheckRequest } from "../core/events.ts";
import { connectTidewave, smokeTest, type Tidewave } from "../profiles/phoenix/tidewave.ts";
import { unmetArtifacts } from "./artifacts.ts";
import type { Session } from "./session.ts";

/** The checks that are no shell command. Each speaks only when it has found something wrong. */
export async function inspect(
  session: Session,
  request: CheckRequest,
  tree: Tree,
  changed: string[],
): Promise<CheckResult[]> {
  if (session.state.plan.isPipeline) return request.purpose === "gate" ? lostArtifacts(session) : [];
  const failure =
    request.purpose === "task"
      ? ((await brokenRules(session, request.since, tree, changed)) ?? (await runtimeErrors(session)))
      : undefined;
  const found = failure ?? (request.tier === "final" ? await smoke(session, request.since, tree) : undefined);
  return found ? [found] : [];
}

export async function markRuntimeLog(session: Session): Promise<void> {
  session.logMark = await (await tidewave(session))?.mark();
}

export const describeRuleFinding = ({ path, line, rule, message }: RuleFinding): string =>
  `${path}:${line}: ${message} (${rule})`;

function lostArtifacts(session: Session): CheckResult[] {
  const done = [...session.state.tasks.values()].filter((step) => step.state === "done");
  const unmet = done.flatMap(({ artifacts = [] }) => unmetArtifacts(session.places.root, artifacts));
  return unmet.length > 0 ? [failed(session, "artifacts", "A finished step's file is gone.", unmet.join("\n"))] : [];
}

async function brokenRules(
  session: Session,
  since: Tree,
  tree: Tree,
  changed: string[],
): Promise<CheckResult | undefined> {
  const { rules, workspace } = session;
  if (!changed.some(rules.applies)) return undefined;
  const findings = (await rules.check(await workspace.changes(since, tree))).filter(({ certain }) => certain);
  const [first] = findings;
  const error = findings.map(describeRuleFinding).join("\n");
  return (
    first && failed(session, "code rules", "A changed line breaks a code rule.", error, `${first.rule} ${first.path}`)
  );
}

async function runtimeErrors(session: Session): Promise<CheckResult | undefined> {
  const errors = (session.logMark && (await (await tidewave(session))?.errorsSince(session.logMark))) ?? [];
  return errors.length > 0
    ? failed(session, "runtime log", "The running app has logged new errors.", errors.join("\n"))
    : undefined;
}

async function smoke(session: Session, since: Tree, tree: Tree): Promise<CheckResult | undefined> {
  const app = await tidewave(session);
  const code = app && smokeTest(session.own.document.plan.tasks, await session.workspace.changes(since, tree));
  const result = code ? await app.smoke(code) : undefined;
  return result?.ok === false
    ? failed(session, "smoke test", "The feature fails in the running app.", result.output)
    : undefined;
}

async function tidewave({ settings, places }: Session): Promise<Tidewave | undefined> {
  return settings.tidewave === false ? undefined : connectTidewave({ root: places.root, url: settings.tidewave });
}

function failed({ mask }: Session, name: string, cause: string, text: string, identity = text): CheckResult {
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
