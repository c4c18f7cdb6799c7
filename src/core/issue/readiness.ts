// Whether a pull request can be merged: its conflicts, and its CI.
import { endingOf, endWithSummary, type IssueAction, type IssueRule, READ_FORGE } from "./actions.ts";
import { ciOf, jobsThatCount, missingChecks } from "./ci.ts";
import { readyEnding } from "./pull-request.ts";
import type { CiHistory, Feedback, IssueEnding, IssueView, Round } from "./view.ts";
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
  return endWithSummary(conflictEnding(origin.branch, pull.base, conflicts));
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
  return endWithSummary(endingOf("BLOCKED", reason, "Push a fix, or run CI again."));
};

/** Has nothing to say once the head is recorded as verified, and the latest look agrees. */
export const awaitCi: IssueRule = (round, view) => {
  const { origin, feedback, requiredChecks = [], ciHistory } = round;
  const head = origin.pushed;
  if (!head || !feedback) return undefined;
  const { state, failures } = ciOf(feedback.jobs, requiredChecks);
  const isStatusesOnly = !jobsThatCount(feedback.jobs, requiredChecks).some(({ trigger }) => trigger);
  const needsHistory = state === "none" || (state === "green" && isStatusesOnly && !hasPassedBefore(round));
  if (needsHistory && !ciHistory && round.verifiedAt === undefined) return [{ type: "read-ci-history" }];

  const waited = waitedIn(round, view);
  const grace = state === "none" && round.verifiedAt === undefined ? silenceFor(round, view) : 0;
  const isAwaited = state === "pending" || (grace > 0 && (waited < grace || grace >= view.timing.ci));
  const hold = holdFor(round, feedback, view, needsHistory && state === "green" ? ciHistory : undefined);
  if (isAwaited || heldFor(round, feedback, view) < hold) {
    if (waited >= view.timing.ci + (isAwaited ? 0 : hold)) return endWithSummary(unfinished(feedback, requiredChecks));
    const wait = { ...nextWait(round, view), steady: steadyOf(round, feedback, view) };
    return round.waiting?.pauses ? [wait] : [{ type: "note", text: `Waiting for CI on ${head.slice(0, 7)}.` }, wait];
  }
  if (state === "stopped") {
    const reason = `CI was cancelled, or needs a person, on ${feedback.pull.url}: ${listed(failures.map(({ name }) => name))}`;
    return endWithSummary(endingOf("WAITING", reason, "Approve it or run it again. Then run the same command."));
  }
  if (round.verifiedAt !== undefined) return undefined;
  const passed: IssueAction[] = [
    { type: "record-verified", head },
    { type: "post-summary", ending: readyEnding(feedback.pull) },
  ];
  return grace > 0 ? [{ type: "note", text: "No CI has reported, so pawl's own checks stand." }, ...passed] : passed;
};

/** How long this look must stay the same. `history` is given if all that is green came from outside any workflow. */
function holdFor(round: Round, { pull, jobs }: Feedback, view: IssueView, history?: CiHistory): number {
  const isUnsure = pull.head !== round.origin.pushed || ["checking", "conflict"].includes(pull.mergeability ?? "");
  if (isUnsure || history?.hasWorkflows) return graceIn(view);
  const { state } = ciOf(jobs, round.requiredChecks);
  if (state === "none" || (state === "green" && hasPassedBefore(round))) return 0;
  return Math.min(HOLD_POLLS * view.timing.poll, LONGEST_HOLD_MS);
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
