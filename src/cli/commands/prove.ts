import { proveChange } from "../../commands/prove.ts";
import type { ProveResult } from "../../core/proof/outcome.ts";
import { catchInterrupts } from "../interrupts.ts";
import { outputFiles } from "../output-files.ts";
import { err, indented, out, type Style } from "../terminal.ts";

const ENDINGS: Record<ProveResult["verdict"], { code: number; style: Style; word: string }> = {
  PROVEN: { code: 0, style: "green", word: "PROVEN" },
  NO_SOURCE: { code: 0, style: "green", word: "NO SOURCE" },
  FAILED: { code: 3, style: "red", word: "FAILED" },
  UNPROVEN: { code: 4, style: "yellow", word: "NOT PROVEN" },
};

export async function prove(base: string | undefined, flags: { json?: boolean }): Promise<void> {
  const interrupts = catchInterrupts();
  const onStep = (text: string) => err.line(["dim", text]);
  const result = await proveChange({ base, signal: interrupts.signal, outputFiles: outputFiles(), onStep });
  process.exitCode = result ? ENDINGS[result.verdict].code : interrupts.exitCode;
  if (result && flags.json) process.stdout.write(`${JSON.stringify(result, null, 2)}\n`);
  else if (result) show(result);
}

function show({ verdict, reason, proof, failed, oldTests, notes }: ProveResult): void {
  const lists: [string, string[]][] = [
    ["Tests that fail without the change", proof?.tests ?? []],
    ["Added functions that can be emptied with no test failing", proof?.unnoticed ?? []],
    ["Old tests that do not hold", oldTests],
    ["Notes", notes],
    [`The first error, from ${failed?.log}`, failed ? [failed.error] : []],
  ];
  for (const [heading, items] of lists.filter(([, items]) => items.length > 0)) {
    out.line("\n", ["bold", heading]);
    for (const item of items) out.line(indented(item));
  }
  out.line("\n", [ENDINGS[verdict].style, ENDINGS[verdict].word], ": ", reason);
}
