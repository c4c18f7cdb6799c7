import { otherWaitingPlans } from "../../commands/other-plans.ts";
import { status } from "../../commands/queries.ts";
import { shellWord } from "../../core/run/retry-strategy.ts";
import { showTasks, showVerdict } from "../show-status.ts";
import { err, out, printJson } from "../terminal.ts";

export async function showStatus(plan: string | undefined, { json }: { json?: boolean }): Promise<void> {
  const found = await status({ plan });
  for (const { line, message } of found.warnings)
    err.line(["yellow", "warning: "], `${found.plan}:${line}: ${message}`);
  if (json) return printJson(found);
  out.line(["bold", found.title || found.plan], ["dim", found.title ? `  ${found.plan}\n` : "\n"]);
  showTasks(out, found);
  showVerdict(out, found);
  for (const other of await otherWaitingPlans({ plan }))
    out.line(["yellow", "Another plan is waiting: "], `pawl status ${shellWord(other)}`);
}
