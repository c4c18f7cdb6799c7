import type { Define } from "./define.ts";

export function proveCommand(command: Define): void {
  command("prove", "see whether a test fails without the change on this branch", "prove", "prove HEAD~1 --json")
    .argument("[base]", "the branch or commit before the change (default: the default branch)")
    .option("--json", "print the result as JSON")
    .action(async (base, flags) => (await import("../commands/prove.ts")).prove(base, flags));
}
