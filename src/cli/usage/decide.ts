import { type Define, PLAN, whichPlan } from "./define.ts";

export function decideCommands(command: Define): void {
  const decisions = () => import("../commands/decide.ts");
  command("retry <id> [hint]", "give a task fresh attempts", 'retry P1-T2 "use the v2 API"', "retry gate")
    .addOption(whichPlan())
    .action(async (task, hint, flags) => (await decisions()).decide({ kind: "retry", task, hint }, flags));
  for (const [kind, summary] of [
    ["skip", "go on without a task"],
    ["split", "have an agent divide a task into smaller ones"],
    ["restore", "bring back a task's work that was set aside"],
    ["rewind", "take out a task's work, and all that was done after it"],
  ] as const) {
    command(`${kind} <id>`, summary, `${kind} P1-T2`)
      .addOption(whichPlan())
      .action(async (task, flags) => (await decisions()).decide({ kind, task }, flags));
  }
  command("edit", "change the plan in your editor, even during a run", "edit")
    .argument("[plan]", PLAN)
    .action(async (plan) => (await import("../commands/edit.ts")).edit(plan));
  command("stop", "end the live run after its present attempt", "stop")
    .addOption(whichPlan())
    .action(async (flags) => (await decisions()).decide({ kind: "stop" }, flags));

  command("approve", "pass the gate at which a run waits", "approve")
    .addOption(whichPlan())
    .action(async (flags) => (await decisions()).decide({ kind: "approve" }, flags));
  command("revise <comment>", "send the discovery or the plan back, with a comment", 'revise "Leave the API as it is"')
    .addOption(whichPlan())
    .action(async (comment, flags) => (await decisions()).decide({ kind: "revise", comment }, flags));
}
