import type { Command } from "commander";
import type { FleetFlags } from "../commands/fleet.ts";
import { type Define, PLAN, whichPlan } from "./define.ts";
import { epicKey } from "./forge.ts";

type PlanOrFleetDecision =
  { kind: "retry" | "skip"; task: string; hint?: string } | { kind: "approve" | "stop"; task?: string };

const decisions = () => import("../commands/decide.ts");

/** A decision for a plan here, or for a story of an epic that runs on Temporal. */
async function sendDecision(decision: PlanOrFleetDecision, flags: FleetFlags & { plan?: string }): Promise<void> {
  const isForFleet = flags.temporal || flags.epic || (decision.kind === "approve" && decision.task);
  if (isForFleet) await (await import("../commands/fleet.ts")).decideOnFleet(decision, flags);
  else await (await decisions()).decide(decision, flags);
}

const withTargetFlags = (command: Command) =>
  command
    .addOption(whichPlan())
    .option("--temporal <address>", "send it to an epic on this Temporal server. The id is then a story's number")
    .option("--epic <number>", "which epic, with --temporal", epicKey);

export function decideCommands(command: Define): void {
  withTargetFlags(
    command("retry <id> [hint]", "give a task fresh attempts", 'retry P1-T2 "use the v2 API"', "retry gate"),
  ).action((task, hint, flags) => sendDecision({ kind: "retry", task, hint }, flags));
  withTargetFlags(command("skip <id>", "go on without a task", "skip P1-T2")).action((task, flags) =>
    sendDecision({ kind: "skip", task }, flags),
  );
  command("split <id>", "have an agent divide a task into smaller ones", "split P1-T2")
    .addOption(whichPlan())
    .action(async (task, flags) => (await decisions()).decide({ kind: "split", task }, flags));
  for (const [kind, summary] of [
    ["restore", "bring back the saved work of a blocked or rewound task"],
    ["rewind", "undo a task's work, and all the work done after it"],
  ] as const) {
    command(`${kind} <id>`, summary, `${kind} P1-T2`, `${kind} P1-T2 --dry-run`)
      .addOption(whichPlan())
      .option("--dry-run", "list the tasks and files that it would change, and change nothing")
      .action(async (task, flags) => (await decisions())[flags.dryRun ? "preview" : "decide"]({ kind, task }, flags));
  }
  command("withdraw [id]", "take back a decision that no run has applied yet (default: the last)", "withdraw")
    .addOption(whichPlan())
    .action(async (id, flags) => (await decisions()).withdraw(id, flags));
  command("edit", "change the plan in your editor, even during a run", "edit")
    .argument("[plan]", PLAN)
    .option("--accept", "take in the edits to the plan file that a run set aside")
    .action(async (plan, flags) => (await import("../commands/edit.ts")).edit(plan, flags));
  withTargetFlags(command("stop", "end the run after its current attempt", "stop")).action((flags) =>
    sendDecision({ kind: "stop" }, flags),
  );

  withTargetFlags(
    command(
      "approve [story]",
      "approve the discovery or plan that a run is waiting on",
      "approve",
      "approve 12 --epic 40 --temporal localhost:7233",
    ),
  ).action((task, flags) => sendDecision({ kind: "approve", task }, flags));
  command("revise <comment>", "send the discovery or the plan back, with a comment", 'revise "Leave the API as it is"')
    .addOption(whichPlan())
    .action(async (comment, flags) => (await decisions()).decide({ kind: "revise", comment }, flags));
}
