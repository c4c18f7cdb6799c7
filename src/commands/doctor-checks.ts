import { stringify } from "yaml";
import { type CiCheck, ciChecksNotRun } from "../checks/ci/compare.ts";
import type { CheckRun } from "../checks/run-check.ts";
import type { Check } from "../core/checks.ts";
import { failedIn } from "../core/proof/results.ts";
import { newChecks } from "../core/run/select-checks.ts";
import { detectCandidates } from "../profiles/detect.ts";
import { configuredChecks, detectsChecks } from "../settings/resolve.ts";
import type { Settings } from "../settings/schema.ts";
import type { Environment } from "../system/supervisor-types.ts";
import type { DoctorFinding } from "./doctor-finding.ts";

/** The checks that a run would have, and a warning for each that it would be without. */
export async function surveyChecks(root: string, env: Environment, settings: Settings) {
  const candidates = detectsChecks(settings) ? await detectCandidates(root, env) : [];
  const detected = candidates.filter(({ lacks }) => !lacks);
  const checks = [...detected, ...newChecks(detected, configuredChecks(settings) ?? [])];
  const gaps: DoctorFinding[] = [
    ...candidates.flatMap(({ name, lacks }) =>
      lacks ? warning("check", `${name} is left out, because ${lacks} is missing`, `Install ${lacks}.`) : [],
    ),
    ...ciChecksNotRun(root, checks).map((check) => ciWarning(check, settings)),
  ];
  if (checks.every(({ covers }) => covers?.length === 0)) {
    const text = checks.length === 0 ? "none found" : "none of them builds or tests the code";
    gaps.push({ ...warning("checks", text, "Set `checks:` in pawl.yaml."), leavesWorkUnchecked: true });
  }
  return { checks, gaps };
}

const warning = (subject: string, text: string, fix: string): DoctorFinding => ({
  subject,
  level: "warning",
  text,
  fixes: [fix],
});

function ciWarning({ name, run, dir, file }: CiCheck, settings: Settings): DoctorFinding {
  const checks = { ...(detectsChecks(settings) && { detected: true }), final: { [name]: dir ? { run, dir } : run } };
  const setting = stringify(checks, { collectionStyle: "flow", lineWidth: 0 }).trim();
  const fix = /\n|\$\{\{/.test(run)
    ? `See ${file}, and add it to \`checks:\` in pawl.yaml.`
    : `To run it, set in pawl.yaml: checks: ${setting}`;
  return warning("CI", `CI runs \`${run}\`${dir ? ` in ${dir}` : ""}, and pawl does not`, fix);
}

export function checkFinding(
  { name, run, dir }: Check,
  ran: Exclude<CheckRun, "interrupted"> | undefined,
  { setup, knownRed }: Settings,
): DoctorFinding {
  const text = `${name}: ${run}`;
  if (ran?.result.status !== "failed") {
    return { subject: "check", level: "fine", text: ran?.result.status === "passed" ? text : `${text} (not run)` };
  }
  const { cause, error, next } = ran.result.diagnosis;
  const fix = ran.remedy ? `Run${dir ? ` in ${dir}` : ""}: ${ran.remedy}` : next;
  // As in a run, a check that could not start is never an old failure.
  const isOld = failedIn(ran.tests).length > 0 || ran.result.diagnosis.class === "agent-correctable";
  const excuse = knownRed
    ? "A run excuses this, since `knownRed` is set."
    : "Or leave it red, and run with --known-red.";
  return {
    subject: "check",
    level: isOld && knownRed ? "warning" : "fault",
    text: `${text}\n${cause}\n${error.split("\n").slice(0, 6).join("\n")}`,
    fixes: [fix, ...(isOld ? [excuse] : []), ...(setup ? [`It may only need what a run does first: ${setup}`] : [])],
  };
}
