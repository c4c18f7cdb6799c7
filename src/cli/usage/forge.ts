import { labelEpic, labelOf } from "../../core/epic/label-epic.ts";
import { PawlError } from "../../core/errors.ts";
import type { IssueKey } from "../../core/issue-key.ts";
import { type Define, issueKey, number, withRunFlags } from "./define.ts";

export function forgeCommands(command: Define): void {
  withRunFlags(
    command("issue", "take an issue to a pull request that closes it", "issue 42", "issue ENG-12 --yes --max-cost 10"),
  )
    .argument("<issue>", "its number or key; the same command resumes it, from any clone", issueKey)
    .option("--base <branch>", "the branch to start from and merge into (default: the repository's default)")
    .action(async (issue, flags) => (await import("../commands/issue.ts")).issue({ ...flags, issue }));
  withRunFlags(
    command(
      "epic",
      "take an epic's stories to pull requests",
      "epic 40 --yes",
      "epic 40 --yes --jobs 3 --merge",
      "epic --label ready --yes",
    ),
  )
    .argument("[epic]", "its issue's number or key; the same command resumes it, from any clone", epicKey)
    .option("--label <name>", "in place of an epic's issue: the open issues with this label are the stories")
    .option("--merge", "merge each pull request that has passed review and CI")
    .option("--temporal <address>", "run it on the workers of this Temporal server, or attach to it there")
    .action(async (given, { label, ...flags }) => {
      const epic = whichEpic(given, label);
      await (await import("../commands/epic.ts")).epic({ ...flags, epic });
    });
  command("worker", "work on stories that a Temporal server hands out", "worker --temporal localhost:7233 --jobs 2")
    .requiredOption("--temporal <address>", "the server, as host:port")
    .option("--dir <dir>", "the worker's folder (default: one under ~/.local/state/pawl)")
    .option("--jobs <n>", "how many stories it works on at once (default: 1)", number)
    .option("--lease <duration>", "how long its claims last if it dies (default: forge.lease, or 10m)")
    .action(async (flags) => (await import("../commands/fleet.ts")).worker(flags));
}

/** Also the key of a label's epic, as pawl prints it. */
export function epicKey(text: string): IssueKey {
  const label = labelOf(text);
  return label ? labelEpic(label) : issueKey(text);
}

function whichEpic(given: IssueKey | undefined, label: string | undefined): IssueKey {
  if (given !== undefined && label === undefined) return given;
  if (given === undefined && label) return labelEpic(label);
  throw new PawlError(
    "usage",
    "Give either an epic's issue or a label.",
    "As in: pawl epic 40, or pawl epic --label ready",
  );
}
