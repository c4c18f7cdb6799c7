import { blockersOf, describeFindings, type Finding } from "../../replies.ts";
import type { Event } from "../events.ts";
import { permits } from "../lifecycle.ts";
import { suspicionsOf } from "../proof.ts";
import type { Attempt, State } from "../state.ts";
import { isProvenByVerify } from "../verify.ts";
import { answerTo, ask, remindOnce } from "./conversation.ts";
import { blameWork } from "./failing.ts";
import { unmetProof } from "./proof.ts";

/** Some results may be right or may be cheating. Nothing but a valid review with no blocker lets one through. */
export function secondOpinion(state: State, attempt: Attempt): Event | undefined {
  const { task } = attempt;
  const doubts = doubtsAbout(state, attempt);
  if (doubts.length === 0 && !attempt.mates) return undefined;
  const answer = answerTo(state, "opinion", task);
  if (!answer) return ask(state, "opinion", task);

  const objection = answer.end === "reviewed" ? describeBlockers(answer.findings) : remindOnce(state, answer, task);
  if (typeof objection !== "string") return objection;
  if (attempt.by === "nobody") return { type: "attempt-withdrawn", task: task.id };
  const error = ["A second opinion did not accept this work.", ...doubts, objection].join("\n");
  const next = "Do what the task asks without this. If the task does call for it, say so in the plan.";
  return blameWork(
    state,
    attempt,
    "refused",
    error,
    next,
    unallowed(state, attempt).flatMap(({ paths }) => paths),
  );
}

/** What a second agent is asked about, a sentence each. */
export function doubtsAbout(state: State, attempt: Attempt): string[] {
  const { task, by, reply } = attempt;
  const doubts = unallowed(state, attempt).map(({ detail }) => detail);
  const unmet = unmetProof(state, attempt);
  if (unmet)
    doubts.push(`This project requires proof, and the change has none: ${unmet}. Is it one that cannot be tested?`);
  // A check that a change took from red to green shows that the work is there, whoever did it.
  if (
    isProvenByVerify(state, task) ||
    task.repair?.source === "checks" ||
    ["parts", "audit", "set-aside"].includes(task.recheck ?? "")
  )
    return doubts;
  if (by === "nobody") return [...doubts, "No agent worked on it this time: is the task done by what is in the tree?"];
  if (typeof reply !== "object" || state.files.tree !== task.base || task.artifacts) return doubts;
  return [...doubts, `The agent changed nothing, and said: ${reply.signal?.text || "nothing needs doing"}`];
}

const unallowed = (state: State, attempt: Attempt) =>
  suspicionsOf(state, attempt).filter(({ allowedBy }) => !allowedBy || !permits(state, attempt.task, allowedBy));

function describeBlockers(findings: Finding[]): string | undefined {
  const blockers = blockersOf(findings);
  return blockers.length > 0 ? describeFindings(blockers) : undefined;
}
