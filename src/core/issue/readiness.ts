// Whether a pull request can be merged: its conflicts, and its CI.
import { endingOf, endWithSummary, type IssueAction, type IssueRule, READ_FORGE } from "./actions.ts";
import { ciOf, jobsThatCount, missingChecks } from "./ci.ts";
import { readyEnding } from "./pull-request.ts";
import type { Feedback, IssueEnding, IssueView, Round } from "./view.ts";
import { nextWait, waitedIn } from "./waiting.ts";

/** How many polls a result must last. One job may end before the next is listed. */
const HOLD_POLLS = 2;
const LONGEST_HOLD_MS = 30_000;
/** How many polls the forge gets to show a CI that may exist, or to work out whether there is a conflict. */
const GRACE_POLLS = 8;

/** Git is believed at once. The forge's word alone may be about an older commit, so it has to last. */
export const stopAtConflict: IssueRule = (round, view) => {
  const { origin, feedback } = round;
  if (!feedback) return undefined;
  const { pull, conflicts } = feedback;
  const isLasting = pull.mergeability === "conflict" && heldFor(round, feedback, view) >= graceIn(view);
  if (conflicts.length === 0 && !isLasting) return undefined;
  return endWithSummary({ ...conflictEnding(origin.branch, pull.base, conflicts), awaitsPull: pull.number });
};

export function conflictEnding(branch: string, base: string, paths: string[]): IssueEnding {
  const where = paths.length > 0 ? ` in ${paths.slice(0, 10).join(", ")}` : "";
  const hint = `Merge ${base} into ${branch} and push it. The same command then checks the result.`;
  return endingOf("BLOCKED", `${branch} conflicts with ${base}${where}.`, hint);
}

export const repairCi: IssueRule = ({ origin: { pushed: head }, work, feedback, requiredChecks }) => {
  if (!head || !work || !feedback) return undefined;
  const { state, failures } = ciOf(feedback.jobs, requiredChecks);
  if (state !== "red") return undefined;
  const key = `ci ${head}`;
  if (!work.repairKeys.includes(key)) return [{ type: "repair", key, head, failures }, READ_FORGE];
  const reason = `CI is red on ${feedback.pull.url}, and its repair changed nothing.`;
  const ending = endingOf("BLOCKED", reason, "Push a fix, or run CI again.");
  return endWithSummary({ ...ending, awaitsPull: feedback.pull.number });
};

/** Has nothing to say once CI has a result that has lasted, or is known to be absent. */
export const awaitCi: IssueRule = (round, view) => {
  const { origin, feedback, requiredChecks = [] } = round;
  if (!origin.pushed || !feedback) return undefined;
  const { state } = ciOf(feedback.jobs, requiredChecks);
  const isSilent = state === "none" && round.verifiedAt === undefined;
  if ((isSilent || mayBeOnlyBots(round, feedback)) && !round.ciHistory) return [{ type: "read-ci-history" }];

  const waited = waitedIn(round, view);
  const isRunning = state === "pending" || (isSilent && mayYetReport(round, view));
  const hold = isRunning ? 0 : holdFor(round, feedback, view);
  if (!isRunning && heldFor(round, feedback, view) >= hold) return undefined;
  if (waited >= view.timing.ci + hold) return endWithSummary(unfinished(feedback, requiredChecks));
  const wait = { ...nextWait(round, view), steady: steadyOf(round, feedback, view) };
  const text = `Waiting for CI on ${origin.pushed.slice(0, 7)}.`;
  return round.waiting?.pauses ? [wait] : [{ type: "note", text }, wait];
};

/** No change to the code can mend these, so no agent is asked to. */
export const handOverStoppedCi: IssueRule = ({ feedback, requiredChecks }) => {
  const { state, failures } = ciOf(feedback?.jobs ?? [], requiredChecks);
  if (!feedback || state !== "stopped") return undefined;
  const reason = `CI was cancelled, or needs a person, on ${feedback.pull.url}: ${listed(failures.map(({ name }) => name))}`;
  const ending = endingOf("WAITING", reason, "Approve it or run it again. Then run the same command.");
  return endWithSummary({ ...ending, awaitsPull: feedback.pull.number });
};

export const recordVerified: IssueRule = (round, view) => {
  const { origin, feedback, requiredChecks, verifiedAt } = round;
  if (!origin.pushed || !feedback || verifiedAt !== undefined) return undefined;
  const passed: IssueAction[] = [
    { type: "record-verified", head: origin.pushed },
    { type: "post-summary", ending: readyEnding(feedback.pull) },
  ];
  const wasExpected = ciOf(feedback.jobs, requiredChecks).state === "none" && silenceFor(round, view) > 0;
  return wasExpected ? [{ type: "note", text: "No CI has reported, so pawl's own checks stand." }, ...passed] : passed;
};

/** All is green, and none of it came from a workflow. A bot that checks a licence agreement answers at once. */
function mayBeOnlyBots(round: Round, { jobs }: Feedback): boolean {
  const { requiredChecks = [] } = round;
  const hasWorkflow = jobsThatCount(jobs, requiredChecks).some(({ trigger }) => trigger);
  return !hasWorkflow && ciOf(jobs, requiredChecks).state === "green" && !hasPassedBefore(round);
}

/** How long this look must stay the same. */
function holdFor(round: Round, feedback: Feedback, view: IssueView): number {
  const { head, mergeability } = feedback.pull;
  const isUnsure = head !== round.origin.pushed || mergeability === "checking" || mergeability === "conflict";
  if (isUnsure || (round.ciHistory?.hasWorkflows && mayBeOnlyBots(round, feedback))) return graceIn(view);
  const { state } = ciOf(feedback.jobs, round.requiredChecks);
  if (state === "none" || (state === "green" && hasPassedBefore(round))) return 0;
  return Math.min(HOLD_POLLS * view.timing.poll, LONGEST_HOLD_MS);
}

function mayYetReport(round: Round, view: IssueView): boolean {
  const silence = silenceFor(round, view);
  return silence >= view.timing.ci || waitedIn(round, view) < silence;
}

/** How long silence lasts before it means that there is no CI. Where CI has run on this branch, it never does. */
function silenceFor({ ciHistory, work }: Round, view: IssueView): number {
  const { ranOnVerified, ranOnBase, hasWorkflows } = ciHistory ?? {};
  if (ranOnVerified || work?.repairKeys.some((key) => key.startsWith("ci "))) return view.timing.ci;
  return ranOnVerified === undefined && (hasWorkflows || ranOnBase) ? graceIn(view) : 0;
}

function unfinished({ pull, jobs }: Feedback, required: string[]): IssueEnding {
  const missing = missingChecks(jobsThatCount(jobs, required), required);
  const ending = endingOf("INCOMPLETE", `CI has not finished on ${pull.url}`, "Run the same command to go on waiting.");
  if (missing.length > 0) ending.hints.push(`${pull.base} requires checks that have not reported: ${listed(missing)}`);
  return ending;
}

/** Since when CI has shown just what it shows now. */
function steadyOf({ steady, requiredChecks = [] }: Round, { jobs }: Feedback, { now }: IssueView) {
  const shown = jobsThatCount(jobs, requiredChecks).map(({ name, state }) => `${name} ${state}`);
  const key = shown.sort().join("\n");
  return steady?.key === key ? steady : { key, since: now };
}

const heldFor = (round: Round, feedback: Feedback, view: IssueView) => view.now - steadyOf(round, feedback, view).since;
const hasPassedBefore = ({ origin, verifiedAt }: Round) =>
  verifiedAt !== undefined || origin.record?.facts.verified === origin.pushed;
const graceIn = ({ timing }: IssueView) => GRACE_POLLS * timing.poll;
const listed = (names: string[]) => [...new Set(names)].slice(0, 10).join(", ");
