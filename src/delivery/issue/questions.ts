import { GATE, objection } from "../../core/run/decisions.ts";
import type { Decision } from "../../core/run/events.ts";
import type { State } from "../../core/run/state.ts";
import { describe, type TaskStatus } from "../../core/run/status.ts";
import { fenced } from "../../forge/text.ts";
import type { Entry } from "../../ledger/entry.ts";
import { readHistory } from "../../ledger/read.ts";
import { paragraphs } from "../../prompts/text.ts";
import { postDecision } from "../../runner/decisions/inbox.ts";
import { digest } from "../../runner/files/pins.ts";
import { currentState } from "../../runner/start/current-state.ts";
import type { PlanPaths } from "../../runner/start/plan-paths.ts";
import { markTasks } from "../pull/mark-tasks.ts";
import { isApproval, repliesTo } from "./comments.ts";
import type { IssueContext } from "./issue-context.ts";

export interface Question {
  /** From the event that raised it, so that a reply can never answer a later question of the same words. */
  name: string;
  text: string;
  /** What these replies come to, if anything. A tick is no decision: it is made in the plan. */
  answer(replies: string[]): Decision | { kind: "tick"; task: string } | undefined;
}

/** All that the plan needs a person for. */
export function openQuestions(entries: Entry[], state: State): Question[] {
  const nameOf = (type: Entry["type"], task?: string) =>
    `question ${entries.findLast((entry) => entry.type === type && (!task || entry.task === task))?.sum ?? digest(task ?? type)}`;
  const { gate, tasks } = describe(state, false);
  const ids = tasks.map(({ id }) => id);
  const questions = tasks.flatMap((task) =>
    task.state === "blocked" ? { name: nameOf("task-blocked", task.id), ...aboutTask(task, ids) } : [],
  );
  if (gate && !state.run.settings.yes) {
    questions.push({
      name: nameOf("draft-taken"),
      text: paragraphs(
        `**The ${gate.stage === "plan" ? "plan" : "design"} above waits for a maintainer.**`,
        fenced(gate.lines.join("\n")),
        "Reply `approve` to go on. Any other reply sends it back, with your words.",
      ),
      answer: (replies) =>
        isApproval(replies.at(-1))
          ? { kind: "approve" }
          : { kind: "revise", comment: replies.filter((reply) => !isApproval(reply)).join("\n\n") },
    });
  }
  if (state.gate.blocked) {
    questions.push({
      name: nameOf("gate-blocked"),
      text: paragraphs(
        "**The work has stopped.**",
        fenced(state.gate.blocked),
        "A maintainer's reply starts it again.",
      ),
      answer: () => ({ kind: "retry", task: GATE }),
    });
  }
  return questions;
}

function aboutTask({ id, title, block }: TaskStatus, ids: string[]): Omit<Question, "name"> {
  const addressee = (reply: string) => ids.find((each) => reply.toLowerCase().startsWith(`${each.toLowerCase()}:`));
  const forThis = (replies: string[]) => replies.filter((reply) => (addressee(reply) ?? id) === id);
  if (block?.cause === "person") {
    return {
      text: paragraphs(`**${id} is for a person.**`, fenced(title), `When it is done, reply \`${id}: done\`.`),
      answer: (replies) =>
        replies.some((reply) => addressee(reply) === id && /^\s*done[.!]*$/i.test(reply.slice(id.length + 1)))
          ? { kind: "tick", task: id }
          : undefined,
    };
  }
  return {
    text: paragraphs(
      `**${id} is blocked.**`,
      fenced(paragraphs(title, block?.reason, block?.errors.at(-1))),
      `A maintainer's reply goes to its next attempt. If several tasks are blocked, begin it with \`${id}:\`.`,
    ),
    answer(replies) {
      const hint = forThis(replies).join("\n\n");
      return hint ? { kind: "retry", task: id, hint } : undefined;
    },
  };
}

/** Turns maintainers' replies into decisions, which the next run takes up. True if there were any. */
export async function takeReplies(context: IssueContext): Promise<boolean> {
  const { tracker, key, planPaths, mask, note } = context;
  const { entries } = readHistory(planPaths);
  if (entries.length === 0) return false;
  const { state } = currentState(planPaths);
  const questions = openQuestions(entries, state);
  const comments = questions.length > 0 ? await tracker.comments(key) : [];
  let isAnswered = false;
  for (const { name, answer } of questions) {
    const replies = repliesTo(comments, name).map(mask);
    const decision = replies.length > 0 ? answer(replies) : undefined;
    if (!decision) continue;
    if (decision.kind === "tick") markTasks(planPaths, state, "tick", [decision.task]);
    else if (objection(state, decision)) continue;
    else postDecision(planPaths, { decision });
    note(`Took a maintainer's reply: ${decision.kind}${"task" in decision ? ` ${decision.task}` : ""}.`);
    isAnswered = true;
  }
  return isAnswered;
}

/** Gives whatever is blocked fresh attempts, once for each `occasion`. True if it did. */
export function retryBlocked(planPaths: PlanPaths, occasion: string): boolean {
  const { entries } = readHistory(planPaths);
  const hint = `A person has asked for another try. [${digest(occasion).slice(0, 8)}]`;
  const decisions = entries.flatMap((entry) => (entry.type === "decided" ? entry.data.decision : []));
  if (entries.length === 0 || decisions.some((each) => each.kind === "retry" && each.hint === hint)) return false;
  const { state } = currentState(planPaths);
  const blocked = [...state.tasks.values()].filter((task) => task.state === "blocked" && !task.human);
  const tasks = [...blocked.map(({ id }) => id), ...(state.gate.blocked ? [GATE] : [])];
  for (const task of tasks) postDecision(planPaths, { decision: { kind: "retry", task, hint } });
  return tasks.length > 0;
}
