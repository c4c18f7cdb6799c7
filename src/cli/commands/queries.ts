import { history, status, taskHistory, taskPatch } from "../../commands/queries.ts";
import { reportFacts } from "../../commands/report.ts";
import { toLine } from "../../ledger/entry.ts";
import { showEvent } from "../show-events.ts";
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
}

export async function showLog(plan: string | undefined, flags: { json?: boolean; task?: string }): Promise<void> {
  const entries = await (flags.task === undefined ? history({ plan }) : taskHistory(flags.task, { plan }));
  if (entries.length === 0) err.line("Nothing has happened yet.");
  for (const entry of entries) {
    if (flags.json) process.stdout.write(`${toLine(entry)}\n`);
    else showEvent(out, entry, { withDate: true });
  }
}

export async function showDiff(id: string, flags: { plan?: string; stat?: boolean }): Promise<void> {
  const patch = await taskPatch(id, flags);
  if (patch === "") err.line(`pawl has no change on record for ${id}.`);
  // In a pipe it stays as git wrote it, so that it applies.
  else if (!process.stdout.isTTY) process.stdout.write(patch);
  else {
    for (const line of patch.trimEnd().split("\n")) {
      out.line(line.startsWith("+") ? ["green", line] : line.startsWith("-") ? ["red", line] : line);
    }
  }
}

export async function showReport(plan: string | undefined, { html }: { html?: boolean }): Promise<void> {
  const render = html
    ? (await import("../../report/html.ts")).htmlReport
    : (await import("../../report/markdown.ts")).markdownReport;
  out.line(render(await status({ plan }), await reportFacts({ plan })));
}
