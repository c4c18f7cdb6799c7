import { count } from "../core/count.ts";
import type { Failure } from "../core/run/events.ts";
import { historyOf, repeats } from "../core/run/retry-strategy.ts";
import type { Task } from "../core/run/state.ts";
import { type Background, planSection } from "./plan.ts";
import { bullets, clipped, paragraphs, quoted, section } from "./text.ts";

export interface WorkBrief {
  background: Background;
  task: Task;
  text: string;
  /** The other tasks of its batch. */
  mates: string[];
  phase?: { title: string; context: string };
  /** The task that this one is a part of. */
  whole?: string;
  /** See `personSections`. */
  fromPerson: string;
  route?: { name: string; brief: string; checklist: string[] };
  advice: string[];
  /** The latest tasks to be accepted, and those that are not done though they were tried. */
  earlier: Task[];
  missing: Task[];
  deadEnds: string;
  solutions: { path: string; text: string }[];
  checks: { name: string; run: string }[];
  hasPartialWork: boolean;
  /** Its tests will be run with the change taken out. */
  asksForProof?: boolean;
  /** The project's instructions for agents that this one would not read unasked. */
  instructions: string[];
  /** For a retry: what the earlier tasks of the plan changed. */
  earlierFiles: string[];
}

const LISTED = 20;

const STANDING_ORDERS = `You are doing one task from a plan, unattended. Nobody can answer a question.
When you stop, pawl runs the checks itself and ticks the task only if they pass.

- Do this task and no other.
- Make your edits safe to repeat: you may be interrupted and started again. Look at what exists before you add to it, and prefer writing a whole function or file to appending.
- Do not commit, stash, reset, clean or switch branches. The tree holds uncommitted work that is not yours. pawl commits.
- Do not edit the plan, progress.md or pawl.yaml. Such edits are undone.
- Never get past a check by weakening it: no removed, skipped or bent tests, no suppressions, no --force, --no-verify or "|| true", no hard-coded results.
- If the same step fails three times, the approach is wrong. Change it.
- If you leave a part undone or untested, say so in your reply, on a line that starts with "Not done:".

End your reply with one of these as its last line:

PAWL: DONE <a one-line note for later tasks: decisions, surprises, actual values>
PAWL: BLOCKED <why this cannot be done, or the question that a person must answer>
PAWL: NEEDS <the id of an unfinished task that must come first>
PAWL: UNCHANGED <why nothing needs to change>
PAWL: RED <why the checks are red on purpose, as with tests written first>`;

const PROOF = `If you change what the code does, add or extend a test that fails without your change and passes with it.
pawl takes your change out to see that one does, and runs the tests as they were before on your code.`;

export function workPrompt(brief: WorkBrief): string {
  const { phase, route } = brief;
  return paragraphs(
    STANDING_ORDERS,
    brief.instructions.length > 0 &&
      `Read ${brief.instructions.join(" and ")} first, and follow the project's rules there.`,
    planSection(brief.background),
    phase && section(phase.title, quoted(clipped(phase.context, 4000, brief.background.path))),
    section("Notes from earlier tasks", bullets(brief.earlier.map(noteOf))),
    section(
      "Not done, so do not rely on it",
      bullets(brief.missing.map(({ id, title, state }) => `${id} (${state}): ${title}`)),
    ),
    section("The scratchpad: do not repeat its dead ends", quoted(brief.deadEnds)),
    route && section(`Work as a specialist: ${route.name}`, route.brief, bullets(route.checklist)),
    section(
      "Your task",
      brief.text,
      brief.whole && `It is one part of this larger task:\n${quoted(brief.whole)}`,
      bullets(brief.advice),
    ),
    section("These small tasks are part of your task too. Do each, in order", ...brief.mates),
    brief.fromPerson,
    section("The checks that will judge it", bullets(brief.checks.map(({ name, run }) => `${name}: ${run}`))),
    brief.asksForProof && PROOF,
    failureSection(brief),
    section("Files that earlier tasks changed", listed(brief.earlierFiles)),
    brief.hasPartialWork && "The tree holds partial work on this task. Look at it first, and go on from it.",
  );
}

export const hintSection = (hints: string[]): string => section("From the person who runs this plan", bullets(hints));

/** The hints and answers that a person has given about these tasks. Every agent that does or judges one is told. */
export const personSections = (tasks: Task[]): string =>
  paragraphs(
    hintSection(tasks.flatMap(({ hints }) => hints)),
    ...tasks.flatMap(({ answers = [] }) => answers.map(answerSection)),
  );

const answerSection = ({ question, answer }: NonNullable<Task["answers"]>[number]) =>
  section(
    "A question about this task, and its answer",
    `The last agent asked:\n${quoted(paragraphs(question.said, question.reason))}`,
    `The person who runs this plan answered:\n${quoted(answer)}`,
  );

/** For a session that was cut short, and so has the prompt already. */
export const continuePrompt = (task: Task): string =>
  `You were interrupted while working on ${task.id}. Your edits so far are in the tree, and your last command may not have finished. Look at where things stand, and finish the task. End with a PAWL: line, as you were told.`;

export const workReminder = (missing: string): string =>
  `Your last turn was not accepted. ${missing} Do the task now. If nothing needs to change, end with "PAWL: UNCHANGED <why>". If it cannot be done, end with "PAWL: BLOCKED <why>". Either is a valid answer, and silence is not.`;

const noteOf = ({ id, title, note, state }: Task) =>
  `${id}${state === "held" ? " (the checks are red on purpose)" : ""}: ${title}${note ? ` — ${note}` : ""}`;

export function failureSection({ task, solutions, hasPartialWork }: WorkBrief): string {
  const history = historyOf(task).slice(-6);
  const last = history.at(-1);
  if (!last) return "";
  const rolledBack = !hasPartialWork && "None of that work is in the tree now.";
  if (history.length === 1) return section("The last attempt failed", describe(last), rolledBack);
  return paragraphs(
    section(
      `${history.length} attempts have failed`,
      ...history.map((failure, index) => `### Failure ${index + 1}\n\n${describe(failure)}`),
      repeats(history.slice(0, -1), last)
        ? "The same error has come back, so its cause has not been found. Read the source again, and take a different approach from every one above."
        : "The error has changed, which is progress. The last one is now the real problem.",
      rolledBack,
    ),
    ...solutions.map(({ path, text }) =>
      section(`A solution that may apply: ${path}`, quoted(clipped(text, 3000, path))),
    ),
  );
}

const listed = (items: string[]): string =>
  bullets(items.length > LISTED ? [...items.slice(0, LISTED), `and ${items.length - LISTED} more`] : items);

function describe({ check, diagnosis, tried, log, tests = [], files = [] }: Failure): string {
  return paragraphs(
    check ? `The check "${check}" failed. ${diagnosis.cause} Its first error:` : diagnosis.cause,
    quoted(diagnosis.error),
    tests.length > 0 &&
      `${count(tests.length, "test")} failed:\n${listed(tests.map((id) => id || "the build of the tests"))}`,
    files.length > 0 && `That attempt changed:\n${listed(files)}`,
    check && log && `Its whole output is in ${log}.`,
    diagnosis.class === "agent-correctable" && diagnosis.next,
    tried && `What was tried:\n${quoted(tried)}`,
  );
}

/** The same words would get much the same work from each try, so all but the first are steered away from it. */
export const triesNote = (index: number, total: number): string =>
  section(
    `You are number ${index + 1} of ${total} agents that make this attempt at once`,
    "Each has a copy of the files. Of the changes that pass, pawl keeps the one that its tests prove best, and then the smallest.",
    index > 0 &&
      `The first agent takes the most obvious approach. List the others that could work, likeliest first, and take number ${index} of them, or the last if there are fewer. You may undo any partial work on this task.`,
  );

export const SANDBOX_NOTE =
  "You are in a sandbox. You can write only to this folder and to $TMPDIR, which takes the place of /tmp. Git's own folder is read-only. If the task needs more, say which path.";
