import { Argument, type Command } from "commander";
import type { Define } from "./define.ts";

export function upkeepCommands(command: Define): void {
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
