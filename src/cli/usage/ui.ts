import type { Define } from "./define.ts";

export function uiCommand(command: Define): void {
  command("ui", "serve a local page for watching runs and answering them", "ui", "ui --port 7878")
    .option("--port <n>", "the port on 127.0.0.1 (default: the repository's usual one, or any that is free)")
    .action(async (flags) => (await import("../commands/ui.ts")).openUi(flags));
}
