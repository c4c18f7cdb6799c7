import { basename } from "node:path";
import type { Entry } from "../ledger/entry.ts";
import type { PlanPaths } from "../runner/start/plan-paths.ts";
import type { LogLink, Step } from "./api.ts";
import type { LoadedPlan } from "./load-plan.ts";
import { logFiles } from "./logs.ts";
import { intentOf } from "./timeline.ts";

const TONES: Record<string, Step["tone"]> = { PASS: "good", COMPLETED: "good", FAIL: "bad", BLOCKED: "bad" };

/** What happened to one task or, with none, to the plan as a whole. Oldest first. */
export function stepsOf(planPaths: PlanPaths, { entries, view }: LoadedPlan, task: string | undefined): Step[] {
  const spans = new Map(view.timeline.spans.map((span) => [span.seq, span]));
  const results = new Map(entries.map((entry) => [intentOf(entry), entry]));
  const files = logFiles(planPaths);
  return entries.flatMap((entry): Step | [] => {
    if (taskOf(entry) !== task || spans.has(intentOf(entry) ?? 0)) return [];
    const { seq, at } = entry;
    const span = spans.get(seq);
    if (!span) return entry.message ? { seq, at, ...wordsFor(entry), tone: TONES[entry.outcome ?? ""], logs: [] } : [];
    const result = results.get(seq);
    const details = (span.kind === "wait" ? entry.message : result?.message) ?? "";
    const logs = (files.get(seq) ?? []).map((file, index) => ({ index, ...describeLog(file, span.kind, result) }));
    return { seq, at, headline: span.label, details, span, logs };
  });
}

/** A decision belongs to the task that it is about, whichever was open when it came. */
function taskOf(entry: Entry): string | undefined {
  if (entry.type !== "decided" && entry.type !== "decision-refused") return entry.task ?? undefined;
  return "task" in entry.data.decision ? entry.data.decision.task : undefined;
}

function wordsFor(entry: Entry): Pick<Step, "headline" | "details"> {
  if (entry.type === "attempt-started" && entry.data.by === "agent") {
    return { headline: `Attempt ${entry.task_attempt}`, details: "" };
  }
  const [headline = "", ...details] = (entry.message ?? "").split("\n");
  // The rest of this message repeats the errors above it, and the buttons.
  if (entry.type === "task-blocked") return { headline: "Blocked", details: entry.data.block.reason };
  const hint = entry.type === "decided" && "hint" in entry.data.decision ? entry.data.decision.hint : undefined;
  return { headline, details: hint ?? details.join("\n") };
}

function describeLog(file: string, kind: string, result: Entry | undefined): Omit<LogLink, "index"> {
  if (kind === "agent") return { name: file.endsWith(".md") ? "Prompt" : "Transcript" };
  if (kind === "commit") return { name: "Output of git" };
  const checks = result?.type === "check-ended" ? result.data.results : undefined;
  const check = checks?.find(({ log }) => log && basename(log) === file);
  if (check && check.status !== "skipped") return { name: check.name, status: check.status };
  return { name: file.replace(/^\d+-\d+-|\.log/g, "") };
}
