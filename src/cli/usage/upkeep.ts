import { Argument, type Command } from "commander";
import type { Define } from "./define.ts";

export function upkeepCommands(command: Define): void {
  command("clean", "remove the logs, refs and worktrees of finished plans", "clean", "clean --dry-run", "clean --yes")
    .option("--dry-run", "say what it would free, and remove nothing")
    .option("--yes", "do not ask")
    .action(async (flags) => (await import("../commands/clean.ts")).clean(flags));
  command(
    "completions",
    "print the script that completes pawl's commands in a shell",
    "completions bash >> ~/.bashrc",
    "completions zsh >> ~/.zshrc",
    "completions fish > ~/.config/fish/completions/pawl.fish",
  )
    .addArgument(new Argument("<shell>", "the shell").choices(["bash", "zsh", "fish"]))
    .argument("[words...]", "used by the script: the words to complete")
    .action(async (shell, words, _flags, self: Command) =>
      (await import("../commands/completions.ts")).completions(self.parent ?? self, shell, words),
    );
}
