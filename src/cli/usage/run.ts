import { type Define, number, PLAN, withRunFlags } from "./define.ts";

const runs = () => import("../commands/work.ts");
const WORKTREE = "run in a worktree on a branch of its own, away from this checkout";
const PR = "on a branch of its own: push, open a pull request, repair red CI and answer reviews";
const BASE =
  "with --pr, the branch to merge into (default: the one you start on if origin has it, or origin's default)";

export function runCommands(command: Define): void {
  withRunFlags(
    command(
      "work",
      "run or resume a plan",
      "work",
      "work PLAN.md --max-cost 20",
      "work PLAN.md --pr",
      "work --from P2-T1 --agent codex",
      "work A.md B.md --stay --detach --until 07:00",
    ),
  )
    .argument("[plans...]", `${PLAN}; several run in order (default: the most recent unfinished one)`)
    .option("--from <id>", "start at this task; a blocked one gets fresh attempts")
    .option("--worktree", WORKTREE)
    .option("--batch <n>", "give up to this many small tasks to one call (default: 1)", number)
    .option("--pr", PR)
    .option("--base <branch>", BASE)
    .option("--dry-run", "show what would run, and change nothing")
    .action(async (plans, flags) => (await runs()).work({ ...flags, plans }));
  withRunFlags(
    command(
      "full",
      "take a feature from a sentence to a reviewed branch",
      'full "Add magic-link login"',
      "full PLAN.md --yes --pr",
    ),
  )
    .argument("<feature...>", "what to build, or an existing plan; the same words resume it")
    .option("--from <id>", "start at this task; a blocked one gets fresh attempts")
    .option("--worktree", WORKTREE)
    .option("--batch <n>", "give up to this many small tasks to one call (default: 1)", number)
    .option("--pr", PR)
    .option("--base <branch>", BASE)
    .action(async (words, flags) => (await runs()).work({ ...flags, feature: words.join(" ") }));
  withRunFlags(
    command("team", "run a pipeline of agents that must each write given files", "team review.yaml --jobs 3"),
  )
    .argument("<pipeline>", "the pipeline's YAML file")
    .option("--from <step>", "start at this step; a blocked one gets fresh attempts")
    .option("--again", "start over, if no step is left to run")
    .option("--dry-run", "show what would run, and change nothing")
    .action(async (plan, flags) => (await runs()).team({ ...flags, plan }));
}
