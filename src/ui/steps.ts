import { basename } from "node:path";
import type { PlanHistory } from "../commands/history.ts";
import { logFiles, ownerOfLog } from "../commands/log-files.ts";
import { type Span, spansByTask } from "../core/history.ts";
import type { RecordedAttempt } from "../ledger/attempts.ts";
import type { Entry } from "../ledger/entry.ts";
import type { PlanPaths } from "../runner/start/plan-paths.ts";
import type { LogLink, Step } from "./api.ts";
import { isTranscript } from "./logs.ts";

const TONES: Record<string, Step["tone"]> = { PASS: "good", COMPLETED: "good", FAIL: "bad", BLOCKED: "bad" };

/** What happened to one task or, with none, to the plan as a whole. Oldest first. */
export function stepsOf(planPaths: PlanPaths, history: PlanHistory, task: string | undefined): Step[] {
  const isIts = (tasks: string[]) => (task === undefined ? tasks.length === 0 : tasks.includes(task));
  const spans = new Map((spansByTask(history.timeline.spans).get(task) ?? []).map((span) => [span.seq, span]));
  const attempts = new Map(history.attempts.filter(({ tasks }) => isIts(tasks)).map((each) => [each.seq, each]));
  const results = new Set([...spans.values()].map(({ result }) => result));
  const files = logFiles(planPaths);

  function effect(entry: Entry, span: Span): Step {
    const result = history.attributed[(span.result ?? 0) - 1]?.entry;
    const logs = (files.get(entry.seq) ?? []).flatMap((path, index) => {
      const { job, name } = ownerOfLog(planPaths, entry, path);
      return job && job.task !== task ? [] : { index, ...describeLog(path, name, span, result) };
    });
    const details = (span.kind === "wait" ? entry.message : result?.message) ?? "";
    return { seq: entry.seq, at: entry.at, headline: span.label, details, span, logs };
  }

  return history.attributed.flatMap(({ entry, tasks }): Step[] => {
    if (!isIts(tasks) || results.has(entry.seq)) return [];
    const { seq, at } = entry;
    const [span, attempt] = [spans.get(seq), attempts.get(seq)];
    const opening = attempt ? [{ seq, at, headline: nameOf(attempt, task), details: "", logs: [] }] : [];
    if (span) return [...opening, effect(entry, span)];
    if (!entry.message || (entry.type === "attempt-started" && entry.data.by !== "nobody")) return opening;
    return [{ seq, at, ...wordsFor(entry, task), tone: TONES[entry.outcome ?? ""], logs: [] }];
  });
}

function nameOf({ number, tasks }: RecordedAttempt, task: string | undefined): string {
  const others = tasks.filter((other) => other !== task);
  return `Attempt ${number}${others.length > 0 ? `, shared with ${others.join(", ")}` : ""}`;
}

function wordsFor(entry: Entry, task: string | undefined): Pick<Step, "headline" | "details"> {
  // The rest of this message repeats the errors above it, and the buttons.
  if (entry.type === "task-blocked") return { headline: "Blocked", details: entry.data.block.reason };
  const lines = (entry.message ?? "").split("\n");
  // A batch has a line for each of its tasks.
  const own = entry.type === "task-done" ? lines.findIndex((line) => line.startsWith(`${task} done`)) : 0;
  const [headline = ""] = lines.splice(Math.max(0, own), 1);
  const hint = entry.type === "decided" && "hint" in entry.data.decision ? entry.data.decision.hint : undefined;
  return { headline, details: hint ?? lines.join("\n") };
}

function describeLog(path: string, name: string, { kind }: Span, result: Entry | undefined): Omit<LogLink, "index"> {
  if (kind === "commit") return { name: "Output of git" };
  if (kind === "agent" && name.endsWith(".md")) return { name: "Prompt" };
  if (kind === "agent" && isTranscript(name)) return { name: "Transcript" };
  const checks = result?.type === "check-ended" ? result.data.results : undefined;
  const check = checks?.find(({ log }) => log && basename(log) === basename(path));
  if (check && check.status !== "skipped") return { name: check.name, status: check.status };
  return { name: name.replace(/^\d+-|\.log/g, "") };
}
