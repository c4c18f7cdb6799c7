import { CommanderError } from "commander";
import { PawlError } from "../core/errors.ts";
import { EXIT_FOR_ERROR } from "./exit-codes.ts";
import { program } from "./program.ts";

export async function main(argv: string[]): Promise<void> {
  // A reader that has gone away, as `head` does, is no reason to stop a run.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  try {
    await program().hook("preAction", prepareWindow).parseAsync(argv);
  } catch (error) {
    process.exitCode = await explain(error);
  }
}

async function prepareWindow(): Promise<void> {
  if (process.stdout.isTTY || process.stderr.isTTY) await (await import("./terminal.ts")).loadWrapping();
}

async function explain(error: unknown): Promise<number> {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT_FOR_ERROR.usage;
  const { err } = await import("./terminal.ts");
  if (error instanceof PawlError) {
    err.line(["red", "error: "], error.message);
    for (const hint of error.hints) err.line(["cyan", "hint: "], hint);
    return EXIT_FOR_ERROR[error.kind];
  }
  const { message, stack = message } = error instanceof Error ? error : new Error(String(error));
  err.line(["red", "error: "], process.env.PAWL_DEBUG ? stack : message);
  err.line(["cyan", "hint: "], "This is a fault in pawl, or a disk error. The same command continues the run.");
  err.line(["cyan", "hint: "], "PAWL_DEBUG=1 shows where it happened.");
  return EXIT_FOR_ERROR.fault;
}
