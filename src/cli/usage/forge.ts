import { InvalidArgumentError } from "commander";
import { type Define, withRunFlags } from "./define.ts";

function issueNumber(text: string): number {
  const digits = /^#?([1-9]\d{0,8})$/.exec(text.trim())?.[1];
  if (!digits) throw new InvalidArgumentError("Give the issue's number, such as 42.");
  return Number(digits);
}

export function forgeCommands(command: Define): void {
  withRunFlags(
    command("issue", "take an issue to a pull request that closes it", "issue 42", "issue 42 --yes --max-cost 10"),
  )
    .argument("<number>", "the issue; the same command resumes it, from any clone", issueNumber)
    .option("--base <branch>", "the branch to start from and merge into (default: the repository's default)")
    .action(async (issue, flags) => (await import("../commands/issue.ts")).issue({ ...flags, issue }));
  withRunFlags(
    command("epic", "take an epic's stories to pull requests", "epic 40 --yes", "epic 40 --yes --jobs 3 --merge"),
  )
    .argument("<number>", "the epic's issue; the same command resumes it, from any clone", issueNumber)
    .option("--merge", "merge each pull request that has passed review and CI")
    .action(async (epic, flags) => (await import("../commands/epic.ts")).epic({ ...flags, epic }));
}
