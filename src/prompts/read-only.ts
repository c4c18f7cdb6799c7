import { describeFindings, type Finding } from "../core/replies.ts";
import { MAX_PARTS } from "../core/run/settings.ts";
import { type Background, planSection } from "./plan.ts";
import { bullets, clipped, paragraphs, quoted, section } from "./text.ts";

export const READ_ONLY = "You may read files. Change none: an edit voids your reply.";

const FINDINGS = `Reply with JSON and nothing else. An empty list means that all is well.

{"findings":[{"severity":"BLOCKER|WARNING|SUGGESTION","location":"path:line","problem":"...","fix":"..."}]}`;

export interface Diff {
  paths: string[];
  patch: string;
}

export interface ReviewBrief {
  background: Background;
  tasks: string[];
  diff: Diff;
  /** The blockers of the review before, if this one follows their repair. */
  earlier: Finding[];
  /** What the working agents were not allowed to do. */
  denials: string[];
  /** What they said that they left out. */
  admissions?: string[];
  /** The tasks that are blocked, or wait for one that is. */
  missing?: string[];
  /** What rules and specialists say to look at. */
  leads: string[];
  /** What the tests did not notice, a sentence each. */
  unproven?: string[];
}

export function reviewPrompt(brief: ReviewBrief): string {
  const { background, tasks, diff, earlier, denials, leads, unproven = [], admissions = [], missing = [] } = brief;
  return paragraphs(
    `You are reviewing finished work against the words of its tasks. ${READ_ONLY}
The checks pass, so look for what checks miss: a hard-coded result, a stub, a part of a task left out, parts that are never connected, harm to security or data.
A BLOCKER costs a repair, so keep it for work that does not do what its task says, or is unsafe. Style, and problems that were there before, are never blockers.`,
    FINDINGS,
    planSection(background),
    earlier.length > 0 &&
      section(
        "This is a follow-up",
        "Judge only whether these blockers are mended, and whether the new edits below broke something. Raise nothing else. For a blocker that remains, repeat its location exactly. For a new one, give the location of the edit that causes it.",
        quoted(describeFindings(earlier)),
      ),
    section("The tasks", ...tasks.map(quoted)),
    section(
      "These other tasks are not done yet, so their absence is no finding",
      clipped(bullets(missing), 4000, background.path),
    ),
    admissionSection(admissions),
    section("The agent was denied these, so see whether a part of its task is missing", bullets(denials)),
    section("No test vouches for these, so read them most closely", bullets(unproven)),
    section("Worth a look, where it applies", bullets(leads)),
    diffSection(diff),
  );
}

export function opinionPrompt(
  background: Background,
  tasks: string[],
  fromPerson: string,
  doubts: string[],
  diff: Diff,
  admissions: string[] = [],
): string {
  const ofBatch = "These tasks were given to one call. Is each one of them really done by this change, in full?";
  return paragraphs(
    `You are giving a second opinion on another agent's result, which may be right or may be cheating. ${READ_ONLY}
For each doubt below, decide whether the task's own words call for it. Where nothing was changed, read the code and see whether the task is really done.
Report a BLOCKER for each doubt that the task does not justify. What the other agent says is no evidence.`,
    FINDINGS,
    planSection(background),
    section(tasks.length > 1 ? "The tasks" : "The task", ...tasks.map(quoted)),
    fromPerson,
    section("The doubts", bullets(tasks.length > 1 ? [ofBatch, ...doubts] : doubts)),
    admissionSection(admissions),
    diffSection(diff),
  );
}

export function auditPrompt(background: Background, tasks: string[]): string {
  return paragraphs(
    `This plan may be stale: its last tasks turned out to be done already. Read the code, and judge each task below. ${READ_ONLY}
A task that you do not report is ticked with no further work. So report a BLOCKER for every task that is not done in full, or that you did not check. Its location is the task's id, and nothing else.`,
    FINDINGS,
    planSection(background),
    section("The tasks", ...tasks.map((task) => quoted(clipped(task, 2000, background.path)))),
  );
}

export function splitPrompt(background: Background, task: string, fromPerson: string): string {
  return paragraphs(
    `A task has proved too big for one sitting. Divide it into 2 to ${MAX_PARTS} smaller ones, in order, that together do all of it. ${READ_ONLY}
Each must leave the checks green, and make sense to someone who sees only its line and the original task.
Reply with a checklist and nothing else, one line for each:

- [ ] The first part
- [ ] The second part`,
    planSection(background),
    section("The task", quoted(task)),
    fromPerson,
  );
}

export const READ_ONLY_CONTINUE = "You were interrupted. Finish, and reply in the form that you were asked for.";

export const readOnlyReminder = (missing: string): string =>
  `Your last reply was not accepted. ${missing} Change no file, and reply in exactly the form that you were asked for.`;

const admissionSection = (admissions: string[]) =>
  section("The agent admitted these, so see whether its task asks for them", bullets(admissions));

function diffSection({ paths, patch }: Diff): string {
  const files = clipped(bullets(paths), 8000, "git status");
  return section("The changes", files, quoted(clipped(patch, 100_000, "the files listed above")) || "No file changed.");
}
