import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { BROWSER_FIX, findBrowser } from "../checks/page/browser.ts";
import { loadRules } from "../checks/rules/apply-rules.ts";
import { runCheck } from "../checks/run-check.ts";
import { count } from "../core/count.ts";
import { PawlError } from "../core/errors.ts";
import { statusAt } from "../runner/start/current-state.ts";
import { locatePlan } from "../runner/start/locate.ts";
import { planPathsOf } from "../runner/start/plan-paths.ts";
import { type ResolvedAgents, resolveAgents } from "../runner/start/resolve-agents.ts";
import { settingsTextIn } from "../settings/file.ts";
import { readSettings } from "../settings/read.ts";
import { limitsOf } from "../settings/resolve.ts";
import { withoutForgeToken } from "../system/environment.ts";
import { lockHolder } from "../system/lock.ts";
import { secretMask } from "../system/secrets.ts";
import { openSupervisor } from "../system/supervisor.ts";
import type { Environment } from "../system/supervisor-types.ts";
import { assertReady, findRepository } from "../workspace/repository.ts";
import { checkFinding, surveyChecks } from "./doctor-checks.ts";
import { tryCommitMessage } from "./doctor-commits.ts";
import type { DoctorFinding } from "./doctor-finding.ts";
import { examineForge } from "./doctor-forge.ts";
import { examineSandbox } from "./doctor-sandbox.ts";
import { examineTracker } from "./doctor-tracker.ts";

export interface DoctorReport {
  plan?: string;
  cwd: string;
  env: Environment;
  runChecks: boolean;
  signal: AbortSignal;
  report(finding: DoctorFinding): void;
}

/** Looks at all that a run needs, and goes on past each fault. It calls no model. */
export async function runDoctor(examination: DoctorReport): Promise<void> {
  const { cwd, report } = examination;
  const env = withoutForgeToken(examination.env);
  const attempt = <Value>(subject: string, look: () => Promise<Value>) =>
    look().catch((error) => {
      if (!(error instanceof PawlError)) throw error;
      report({ subject, level: "fault", text: error.message, fixes: error.hints });
      return undefined;
    });

  const repository = await attempt("git", () => findRepository(cwd, env));
  if (!repository) return;
  const planPaths = planPathsOf(repository, "plan.md");
  const { root } = planPaths;
  const given = await attempt("settings", async () => {
    const text = settingsTextIn(root);
    const read = readSettings(text);
    await loadRules({ root, paths: read.rules ?? [] });
    report({
      subject: "settings",
      level: "fine",
      text: text === undefined ? "no pawl.yaml, so all is detected" : "pawl.yaml",
    });
    return read;
  });
  const settings = given ?? readSettings();
  await attempt("git", async () => {
    await assertReady(repository, env, { commits: settings.commit !== "never" });
    report({ subject: "git", level: "fine", text: root });
  });
  await attempt("plan", () => examinePlan(examination));
  const { forge, tracker } = settings;
  if (forge || tracker) report(await examineForge(cwd, examination.env));
  if (tracker) await attempt("tracker", async () => report(await examineTracker(tracker, examination.env)));

  const mask = secretMask(examination.env);
  const { finding, sandbox } = await examineSandbox({ settings, repository, env });
  report(finding);
  const supervisor = openSupervisor({ mask, sandbox });
  const logs = mkdtempSync(join(tmpdir(), "pawl-doctor-"));
  try {
    const resolvedAgents = await attempt("agent", () => resolveAgents({ planPaths, env, settings }, supervisor, {}));
    if (resolvedAgents) agentFindings(resolvedAgents).forEach(report);
    const { checks, gaps } = await surveyChecks(root, env, settings);
    // Checks beside a live run would disturb it, and none runs outside a sandbox that was asked for.
    const runs = examination.runChecks && !lockHolder(planPaths.lock) && finding.level !== "fault";
    const context = { root, env, supervisor, mask, changed: [], everything: true, signal: examination.signal };
    for (const check of checks) {
      const ran =
        runs && (await runCheck(check, { ...context, log: join(logs, "log"), timeoutMs: limitsOf(settings).check }));
      if (ran === "interrupted") return;
      report(checkFinding(check, ran || undefined, settings));
    }
    gaps.forEach(report);
    if (runs && settings.commit !== "never")
      (await tryCommitMessage(repository, settings.commitMessage, { ...context, folder: logs })).forEach(report);
    if (settings.serve) report(browserFinding(findBrowser(root, env, settings.serve.browser)));
  } finally {
    await supervisor.close();
    rmSync(logs, { recursive: true, force: true });
  }
}

async function examinePlan({ plan, cwd, env, report }: DoctorReport): Promise<void> {
  const found = await locatePlan({ plan, cwd, env }, "work").catch((error) => {
    if (!(error instanceof PawlError) || plan !== undefined) throw error;
    report({ subject: "plan", level: "warning", text: error.message, fixes: error.hints });
  });
  if (!found) return;
  const { tasks, verdict, warnings } = statusAt(found);
  report({ subject: "plan", level: "fine", text: `${found.planPath}: ${count(tasks.length, "task")}, ${verdict}` });
  for (const { line, message } of warnings)
    report({ subject: "plan", level: "warning", text: `${found.planPath}:${line}: ${message}` });
}

function agentFindings({ reports }: ResolvedAgents): DoctorFinding[] {
  return [...reports].flatMap(([id, found]): DoctorFinding[] => {
    const other = "Or name another agent, or any program, in pawl.yaml: `agent: { command: [program, argument] }`";
    if (!found.installed)
      return [{ subject: "agent", level: "fault", text: `${id} is not installed`, fixes: [found.fix, other] }];
    const text = `${id}${found.version ? ` ${found.version}` : ""}${found.billing ? `, billed to ${found.billing}` : ""}`;
    return [{ subject: "agent", level: found.warnings.length > 0 ? "warning" : "fine", text, fixes: found.warnings }];
  });
}

const browserFinding = (path: string | undefined): DoctorFinding =>
  path
    ? { subject: "browser", level: "fine", text: path }
    : { subject: "browser", level: "fault", text: "none found for Page: lines", fixes: [BROWSER_FIX] };
