import { describeDenial } from "../core/agent.ts";
import { diagnoseAgent } from "../core/agent-failures.ts";
import { listOf } from "../core/caveats.ts";
import { count } from "../core/count.ts";
import { describeFindings } from "../core/replies.ts";
import { conversationHolder, conversationOn } from "../core/run/attempt.ts";
import type { Answer, Event, EventOf, TryResult } from "../core/run/events.ts";
import { gateLines } from "../core/run/lifecycle.ts";
import { proofSummary } from "../core/run/proof.ts";
import { historyOf, shellWord, suggestions } from "../core/run/retry-strategy.ts";
import { taskOf } from "../core/run/schedule.ts";
import type { Conversation, State, Task } from "../core/run/state.ts";
import { resumeCommand } from "../core/run/status.ts";

type Lines = (string | false | undefined)[];
type Narrators = { [Type in Event["type"]]?: (event: EventOf<Type>, state: State) => Lines };

/** An event in words, for the terminal, `pawl log` and `progress.md`. The event has just been applied to `state`. */
export function narrate(state: State, event: Event): string | undefined {
  const narrator = NARRATORS[event.type] as ((event: Event, state: State) => Lines) | undefined;
  const undone = "undone" in event ? (event.undone ?? []) : [];
  return [...(narrator?.(event, state) ?? []), ...undone].filter(Boolean).join("\n") || undefined;
}

const NARRATORS: Narrators = {
  "run-started": ({ path }) => [`Run started on ${path}`],
  "tree-read": ({ changed, reverted }) => [
    changed > 0 && `Found ${count(changed, "file")} changed outside this run`,
    reverted.length > 0 && `They remove the work of ${reverted.join(", ")}, so those tasks are unticked.`,
  ],
  noted: ({ caveats }) => caveats.map(({ text }) => text),
  "head-moved": ({ position: { head }, rebased, reverted }) => [
    Object.keys(rebased).length > 0 && `Took in your commits, up to ${head?.slice(0, 7)}`,
    reverted.length > 0 && `They remove the work of ${reverted.join(", ")}, so those ticks go too.`,
  ],
  "checks-joined": ({ checks }) => [`Added new checks to the run: ${checks.map(({ name }) => name).join(", ")}`],
  decided: ({ decision }) => [`Decision: ${decision.kind}${"task" in decision ? ` ${decision.task}` : ""}`],
  "decision-refused": ({ decision, why }) => [`Could not ${decision.kind}: ${why}`],

  "attempt-started": ({ task: id, by, mates }, state) => {
    const { title, attempts, attempt } = taskOf(state, id);
    const how = {
      agent: mates ? `in one call with ${mates.join(", ")}` : attempts > 0 && `attempt ${attempt?.try ?? attempts + 1}`,
      command: "a command",
      nobody: "checking whether it is already done",
    }[by];
    return [`${id} ${title}${how ? ` (${how})` : ""}`];
  },
  "call-started": ({ topic, task, agent, session }, state) => [
    {
      work:
        (conversationOn(state, topic, task)?.calls ?? 0) > 1 &&
        `${session ? "Resuming the session of" : "Calling"} ${agent} for ${task}`,
      opinion: `Asking ${agent} for a second opinion on ${task}`,
      audit: `Two tasks in a row were done already. Asking ${agent} which others are`,
      review: `Asking ${agent} for a review`,
      split: `Asking ${agent} to split ${task}`,
      discover: `Asking ${agent} to study what the feature needs`,
      plan: `Asking ${agent} for a plan`,
      compound: `Asking ${agent} whether there is a lesson to keep`,
    }[topic],
  ],
  "call-ended": ({ answer }, state) =>
    describeAnswer(
      answer,
      state.intent?.type === "call-started" ? conversationHolder(state, state.intent.task).conversation : undefined,
    ),
  "wait-started": ({ agent, until, reason }, { now, agents }) => {
    if (reason === "outage") return [`Waiting ${Math.ceil((until - now) / 1000)} s for ${agent}`];
    const time = `${new Date(until).toISOString().slice(0, 19).replace("T", " ")} UTC`;
    return agents.get(agent)?.isGuess
      ? [`${agent} gave no time for the reset of its usage limit. Trying again at ${time}`]
      : [`Waiting until ${time}, when the usage limit of ${agent} resets`];
  },

  "jobs-started": ({ jobs }) => [
    `${jobs.length > 1 ? "Side by side, each in" : "In"} a worktree: ${jobs.map((job) => `${job.task}${job.try ? ` (attempt ${job.try})` : ""}`).join(", ")}`,
  ],
  "job-ended": (job, state) => describeAnswer(job.answer, conversationOn(state, "work", job.task, job.try)),
  "tries-started": ({ task, tries }) => [`${task} gets ${tries.length} attempts at once`],
  "try-judged": ({ task, try: number, result }) => [
    `${task}, attempt ${number}: ${describeTry(result)}`,
    result.end === "failed" && excerpt(result.failure?.diagnosis.error.replace(result.why, "") ?? ""),
  ],
  "try-chosen": ({ task, try: number }, state) => [
    `${task} goes on with attempt ${number}`,
    ...(taskOf(state, task).comparisons?.at(-1) ?? []).map(
      ({ attempt, isChosen, ref }) => !isChosen && ref && `Attempt ${attempt} is kept on ${ref}`,
    ),
  ],
  "merge-ended": (merged, { active }) => [
    "conflicts" in merged &&
      `The work on ${active?.id} ${merged.conflicts.length > 0 ? `conflicts in ${merged.conflicts.slice(0, 5).join(", ")}` : "cannot be merged whole"}, so it runs again alone. Not charged.`,
  ],

  "save-ended": ({ path }, { intent }) => [
    intent?.type === "save-started" && intent.paper !== "review" && `Wrote ${path}`,
  ],
  "draft-waived": ({ draft }, state) => [
    `--yes approves the ${draft === "plan" ? "plan" : "discovery"}${[...state.tasks.values()].some(({ allow }) => allow.length > 0) && draft === "plan" ? ", but not its Allow: lines" : ""}`,
    ...gateLines(state, draft),
  ],
  "compound-skipped": ({ reason }) => ["COMPOUNDING SKIPPED: no reusable learning", reason],

  "check-started": ({ purpose, tier, suspect, tasks }, { gate }) => [
    purpose === "setup" && "Setting up",
    purpose === "teardown" && "Tearing down",
    purpose === "baseline" && "Running the checks before any work",
    purpose === "gate" &&
      (gate.red ? `Running the ${tier} gate again, in case it is flaky` : `Running the ${tier} gate`),
    purpose === "recheck" &&
      `Running "${suspect?.check}" again, to see whether the changed files bear on ${tasks[0]}, which is blocked`,
    purpose === "blame" &&
      suspect &&
      `Running "${suspect.check}" on the files where it last passed, to see if the task broke it`,
  ],
  "check-ended": ({ results = [], fixes = [], edited = [] }, { intent, tasks, files }) => {
    if (intent?.type !== "check-started") return [];
    const isRed = results.some(({ status }) => status === "failed");
    const [id = ""] = intent.tasks;
    return [
      ...(intent.purpose === "before" ? (tasks.get(id)?.before?.green ?? []) : []).map(
        (name) => `The ${name} is already green, so it will prove nothing`,
      ),
      intent.purpose === "recheck" && describeRecheck(tasks.get(id)),
      files.isRerun && `${listOf(edited, 3)} changed while the checks ran, so they run again`,
      ...fixes.map((fix) => `Ran a fix, at no charge: ${fix}`),
      intent.purpose === "teardown" && isRed && "The teardown command failed",
    ];
  },
  "checks-excused": ({ checks }) => [`Excusing what already fails in: ${checks.join(", ")}`],
  "environment-broke": ({ check }) => [
    `"${check}" fails, and the task's work is not the cause. No attempt is used up.`,
  ],

  "contract-missed": ({ task, missing }) => [`Not accepted${task ? ` for ${task}` : ""}: ${missing} Asking once more.`],
  "attempt-failed": ({ task: id, failure, pivot, putBack }, state) => [
    `${id} failed attempt ${lastAttemptOf(taskOf(state, id))}: ${failure.check ? `the check "${failure.check}" is red` : failure.diagnosis.cause}`,
    excerpt(failure.diagnosis.error.replace(failure.diagnosis.cause, "")),
    putBack.length > 0 && `Put back: ${putBack.join(", ")}`,
    pivot === "start-over" && "It has failed this way before, so the next attempt starts over, without this work.",
    pivot === "split" && "It is too big for one call, so it will be split.",
  ],
  "attempt-withdrawn": ({ task, needs }) => [
    needs ? `${task} waits for ${needs}. Not charged.` : `${task} still needs work`,
  ],
  "batch-dissolved": ({ task, mates, why }) => [
    `The batch of ${[task, ...mates].join(", ")} is undone, and its tasks will run one at a time. Not charged.`,
    excerpt(why),
  ],
  "audit-taken": ({ tasks, done }) => [`The audit finds ${done.length} of ${count(tasks.length, "task")} done already`],
  "task-held": ({ task, note }) => [`${task} is held until the checks pass${note ? `: ${note}` : ""}`],
  "proof-missed": ({ task, missing }) => [`Not accepted for ${task}: ${missing} Asking once more.`],
  "task-done": ({ task, evidence, proof, note, excused, mates = [] }, state) => [
    `${task} done (${evidence})${note ? `: ${note}` : ""}`,
    ...proofLines({ evidence, proof }, taskOf(state, task)),
    ...mates.flatMap((mate) => [`${mate.task} done (${mate.evidence})`, ...proofLines(mate, taskOf(state, mate.task))]),
    ...excused.map((doubt) => `Passed on a second opinion: ${doubt}`),
  ],
  "task-blocked": ({ task }, state) => describeBlock(state, taskOf(state, task)),
  "task-split": ({ task, parts }) => [
    `${task} is split into ${count(parts.length, "task")}`,
    ...parts.map(({ id, title }) => `${id} ${title}`),
  ],

  "review-taken": ({ findings }, { gate }) => [
    gate.blockers.length > 0 ? `The review found ${count(gate.blockers.length, "blocker")}` : "The review passed",
    describeFindings(findings),
  ],
  "repair-ended": ({ task }, state) => [
    `Added the repair ${task}`,
    excerpt(taskOf(state, task).repair?.complaint ?? ""),
  ],
  "gate-passed": ({ gate, isUnchecked }, { plan }) => [
    `${isUnchecked ? "Nothing was checked for" : "Gate passed:"} ${plan.phases.find(({ id }) => gate === `phase ${id}`)?.title ?? "the whole plan"}`,
  ],
  "gate-blocked": ({ why }) => [why],
  "commit-ended": ({ landing, edited }) => [
    landing.end === "committed" && `Committed ${landing.commit.slice(0, 7)} ${landing.subject}`,
    landing.end === "rejected" && "A git hook refused the commit",
    edited && `${listOf(edited, 3)} changed during the commit, and will be checked again`,
  ],
  concluded: ({ conclusion: { verdict, reason, error } }) => [`${verdict}: ${reason}`, error],
};

/** The number of the attempt that has just been charged. Of several tries, that is the chosen one. */
function lastAttemptOf({ attempts, comparisons }: Task): number {
  const tries = comparisons?.at(-1) ?? [];
  return (tries.at(-1)?.attempt === attempts && tries.find(({ isChosen }) => isChosen)?.attempt) || attempts;
}

const describeTry = (result: TryResult): string =>
  result.end === "passed"
    ? `passes (${result.evidence}${result.neededOpinion ? ", on a second opinion" : ""}), and changes ${count(result.lines, "line")}`
    : result.why;

function describeAnswer(answer: Answer, conversation: Conversation | undefined): Lines {
  if (answer.end === "worked")
    return answer.denials.map((denial) => `${conversation?.agent} was denied ${describeDenial(denial)}. ${denial.fix}`);
  if (answer.end !== "failed" || conversation?.answer) return [];
  const { cause, error } = diagnoseAgent(answer.failure);
  return [`${conversation?.agent}: ${cause} Not charged.`, error];
}

function describeRecheck(task: Task | undefined): string | undefined {
  if (task?.state === "pending") return `The error is gone or different, so ${task.id} gets new attempts`;
  return task?.rechecks?.length === 0 ? `The changes do not alter the error, so ${task.id} stays blocked` : undefined;
}

/** Says nothing where no test could have noticed, which would be the same line after every task. */
function proofLines(task: Pick<Task, "evidence" | "proof">, { before }: Task): Lines {
  const { unproven = "", unnoticed = [] } = task.proof ?? {};
  const summary = ["no-source", "no-test-check", "never"].includes(unproven) ? undefined : proofSummary(task);
  return [
    summary?.replace(/^./, (first) => first.toUpperCase()) ??
      (task.evidence === "proven" && before?.red && "Proven by its Verify, which failed before the work"),
    ...unnoticed.map((each) => `No test fails if this is emptied: ${each}`),
  ];
}

function describeBlock(state: State, task: Task): Lines {
  const history = historyOf(task).map(
    ({ diagnosis }, index) => `${index + 1}. ${excerpt(diagnosis.error, 3).replaceAll("\n", "\n   ")}`,
  );
  return [
    `BLOCKER: ${task.id} ${task.title}`,
    task.block?.reason,
    ...(history.length > 0 ? ["Error history:", ...history] : []),
    "Suggested actions:",
    ...suggestions(task, state.run.settings).map((action) => `- ${action}`),
    // An issue has no --from.
    `Resume: ${resumeCommand(state)}${state.run.settings.slug ? "" : ` --from ${shellWord(task.id)}`}`,
  ];
}

const excerpt = (text: string, lines = 8) =>
  text
    .split("\n")
    .filter((line) => line.trim())
    .slice(0, lines)
    .join("\n");
