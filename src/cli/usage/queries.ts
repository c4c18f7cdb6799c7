import { type Define, PLAN, whichPlan } from "./define.ts";

export function queryCommands(command: Define): void {
  const queries = () => import("../commands/queries.ts");
  command("status", "show where a plan stands", "status", "status PLAN.md --json")
    .argument("[plan]", PLAN)
    .option("--json", "print it as JSON")
    .action(async (plan, flags) => (await import("../commands/status.ts")).showStatus(plan, flags));
  command("log", "show what happened", "log", "log --task P1-T2")
    .argument("[plan]", PLAN)
    .option("--task <id>", "only this task's events")
    .option("--json", "print the events, one per line")
    .action(async (plan, flags) => (await queries()).showLog(plan, flags));
  command("diff", "show what the plan, or one task, changed", "diff --stat", "diff P1-T2", "diff P1-T2 --attempt 2")
    .argument("[id]", "a task; without one, all that the plan changed")
    .option("--attempt <n>", "only what that attempt changed")
    .option("--stat", "only the files and their line counts")
    .addOption(whichPlan())
    .action(async (id, flags) => (await queries()).showDiff(id, flags));
  command(
    "report",
    "print what changed, and what to read before you merge",
    "report",
    "report PLAN.md --html > report.html",
  )
    .argument("[plan]", PLAN)
    .option("--all", "every plan that has run here, on one page")
    .option("--html", "one self-contained page, in place of Markdown")
    .action(async (plan, flags) => (await queries()).showReport(plan, flags));
}
