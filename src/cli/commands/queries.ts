import { changeCounts, changedFiles } from "../../commands/changes.ts";
import { history, taskHistory } from "../../commands/queries.ts";
import { reportOn, reportOnAll } from "../../commands/report.ts";
import { PawlError } from "../../core/errors.ts";
import { toLine } from "../../ledger/entry.ts";
import { describeFile } from "../../report/describe-file.ts";
import { showEvent } from "../show-events.ts";
import { err, out } from "../terminal.ts";

export async function showLog(plan: string | undefined, flags: { json?: boolean; task?: string }): Promise<void> {
  const entries = await (flags.task === undefined ? history({ plan }) : taskHistory(flags.task, { plan }));
  if (entries.length === 0) err.line("Nothing has happened yet.");
  for (const entry of entries) {
    if (flags.json) process.stdout.write(`${toLine(entry)}\n`);
    else showEvent(out, entry, { withDate: true });
  }
}

export async function showDiff(
  id: string | undefined,
  flags: { plan?: string; stat?: boolean; attempt?: string },
): Promise<void> {
  if (flags.attempt !== undefined && !/^[1-9]\d*$/.test(flags.attempt)) {
    throw new PawlError("usage", "--attempt must be a whole number, from 1.");
  }
  if (flags.attempt !== undefined && id === undefined)
    throw new PawlError("usage", "--attempt needs a task.", `Name one, as in: pawl diff T1 --attempt ${flags.attempt}`);
  const query = { plan: flags.plan, attempt: flags.attempt === undefined ? undefined : Number(flags.attempt) };
  const { shown = "", notes } = await (flags.stat ? changeCounts : changedFiles)(id, query);
  const files = typeof shown === "string" ? [] : shown;
  const patch = typeof shown === "string" ? shown : files.map((file) => file.patch).join("");
  for (const note of notes) err.line(note);
  // git calls a file binary when it is only too large.
  for (const file of files) if (file.content !== "text") err.line(`${file.path}: ${describeFile(file)}`);
  if (patch === "") err.line(`pawl has no change on record for ${id ?? "this plan"}.`);
  // In a pipe it stays as git wrote it, so that it applies.
  else if (!process.stdout.isTTY) process.stdout.write(patch);
  else {
    for (const line of patch.trimEnd().split("\n")) {
      out.line(line.startsWith("+") ? ["green", line] : line.startsWith("-") ? ["red", line] : line);
    }
  }
}

export async function showReport(
  plan: string | undefined,
  { html, all }: { html?: boolean; all?: boolean },
): Promise<void> {
  if (all && plan !== undefined)
    throw new PawlError("usage", "--all covers every plan.", "Name a plan or give --all, and not both.");
  const render = html
    ? (await import("../../report/html.ts")).toHtml
    : (await import("../../report/markdown.ts")).toMarkdown;
  out.line(render(await (all ? reportOnAll() : reportOn({ plan }))));
}
