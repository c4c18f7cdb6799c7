import { Command, Option } from "commander";
import manifest from "../../package.json" with { type: "json" };

/** Anything but plain digits is refused later, with the flag's name. */
const number = (text: string) => (/^\d*\.?\d+$/.test(text) ? Number(text) : Number.NaN);
const PLAN = "the plan's file, folder or slug";
const whichPlan = () => new Option("--plan <plan>", `${PLAN} (default: the one that ran last)`);

/** The command line. Each command's code is loaded only when it runs. */
export function program(): Command {
  const pawl = new Command("pawl")
    .description(manifest.description)
    .version(manifest.version)
    .exitOverride()
    .showHelpAfterError("Add --help to see the usage.");
  const command = (usage: string, summary: string, ...examples: string[]) =>
    pawl
      .command(usage)
      .description(summary)
      .addHelpText("after", `\nExamples:\n${examples.map((example) => `  pawl ${example}`).join("\n")}`);

  pawl.commandsGroup("Run:");
  command("work", "run or resume a plan", "work", "work PLAN.md --max-cost 20", "work --from P2-T1 --agent codex")
    .argument("[plan]", `${PLAN} (default: the most recent unfinished one)`)
    .option("--from <id>", "start at this task; a blocked one gets fresh attempts")
    .option("--skip-blockers", "skip the blocked tasks, which frees those that depend on them")
    .option("--allow-red", "excuse checks that are red before any work, until they first pass")
    .option("--accept-changes", "take in edits to the plan or pawl.yaml made after a crash")
    .option("--dry-run", "show what would run, and change nothing")
    .option("--agent <name>", "claude, codex, pi, gemini or opencode; with commas, in fallback order")
    .option("--max-retries <n>", "attempts at a task after the first (default: 2)", number)
    .option("--max-blockers <n>", "start no task once this many are blocked (default: 5)", number)
    .option("--max-cycles <n>", "repairs for each gate (default: 10)", number)
    .option("--max-cost <usd>", "stop when the plan has cost this much over its whole life", number)
    .option("--yes", "ask nothing")
    .option("--json", "print events on stdout, one per line")
    .action(async (plan, flags) => (await import("./commands/work.ts")).work(plan, flags));

  pawl.commandsGroup("Look:");
  const looks = () => import("./commands/look.ts");
  command("status", "show where a plan stands", "status", "status PLAN.md --json")
    .argument("[plan]", PLAN)
    .option("--json", "print it as JSON")
    .action(async (plan, flags) => (await looks()).showStatus(plan, flags));
  command("log", "show what happened", "log", "log --task P1-T2")
    .argument("[plan]", PLAN)
    .option("--task <id>", "only this task's events")
    .option("--json", "print the events, one per line")
    .action(async (plan, flags) => (await looks()).showLog(plan, flags));
  command("diff <id>", "show what a task changed", "diff P1-T2", "diff P1-T2 --stat")
    .option("--stat", "only the files and their line counts")
    .addOption(whichPlan())
    .action(async (id, flags) => (await looks()).showDiff(id, flags));
  command("report", "print the whole or partial report, as Markdown", "report > report.md")
    .argument("[plan]", PLAN)
    .action(async (plan) => (await looks()).showReport(plan));

  pawl.commandsGroup("Decide:");
  const decisions = () => import("./commands/decide.ts");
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
    .action(async (plan) => (await import("./commands/edit.ts")).edit(plan));
  command("stop", "end the live run after its present attempt", "stop")
    .addOption(whichPlan())
    .action(async (flags) => (await decisions()).decide({ kind: "stop" }, flags));

  pawl.commandsGroup("Set up:");
  command("init", "write what pawl detects as a commented pawl.yaml", "init", "init --add-boxes PLAN.md")
    .option("--print", "print it, and write nothing")
    .option("--add-boxes <plan>", "give the steps of a plan that has no boxes one each")
    .action(async (flags) => (await import("./commands/init.ts")).init(flags));
  command("doctor", "check git, the agents, the checks and the plan", "doctor", "doctor PLAN.md --no-checks")
    .argument("[plan]", PLAN)
    .option("--no-checks", "do not run the project's checks")
    .action(async (plan, flags) => (await import("./commands/doctor.ts")).doctor(plan, flags));

  pawl.commandsGroup("For agents:");
  command("mcp", "serve a plan to an interactive agent, over stdio", "mcp").action(async () =>
    (await import("../mcp/server.ts")).serve(manifest.version),
  );
  command("hook <event>", "answer an agent's hook, from JSON on stdin", "hook PreToolUse").action(async (event) =>
    (await import("../hooks/serve.ts")).serveHook(event),
  );
  return pawl;
}
