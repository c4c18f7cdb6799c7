import type { NewTask, Plan, PlanEdit } from "../../core/plan.ts";
import { nextLetters, nextNumbers } from "../ids.ts";
import type { PlanDocument, PlanSource } from "../source.ts";
import { linesLike, tick, untick } from "./edits.ts";
import { joinLines } from "./lines.ts";
import { type Reading, readMarkdown } from "./read.ts";
import { writeStatus } from "./status.ts";

export class MarkdownDocument implements PlanDocument {
  readonly #source: PlanSource;
  #reading: Reading;
  #text: string | undefined;

  constructor(text: string, source: PlanSource) {
    this.#source = source;
    this.#reading = readMarkdown(text, source);
    this.#text = text;
  }

  get plan(): Plan {
    return this.#reading.plan;
  }

  text(): string {
    this.#text ??= joinLines(this.#reading.lines);
    return this.#text;
  }

  apply(edits: readonly PlanEdit[]): void {
    for (const edit of edits) {
      this.#text = undefined;
      if (edit.kind === "add") this.#add(edit.after, edit.tasks);
      else if (edit.kind === "status") {
        const line = this.#reading.statuses.get(edit.phase ?? "");
        if (line) writeStatus(line, edit.status);
      } else {
        const placed = this.#reading.tasks.get(edit.task);
        if (placed && edit.kind === "tick") tick(placed, edit.note);
        else if (placed) untick(placed);
      }
    }
  }

  newIds(after: string, count: number, why: "split" | "repair"): string[] {
    const { labels, tasks } = this.#reading;
    const taken = [...labels, ...tasks.keys(), ...(this.#source.pinned ?? []).map(({ id }) => id)];
    // The tools that number their tasks expect numbers, and 2.1.1 would turn 2.1 into a group.
    const next = why === "split" && /^[A-Z]/.test(after) ? nextLetters : nextNumbers;
    return next(after, count, taken);
  }

  #add(after: string, tasks: NewTask[]): void {
    const { lines, tasks: known, plan } = this.#reading;
    const entry = known.get(after)?.entry;
    const missing = tasks.filter(({ id }) => !known.has(id));
    if (!entry || missing.length === 0) return;

    const { last } = entry;
    const isBlank = (row: number) => lines[row]?.kind === "blank" && lines[row].ending !== "";
    const isSpaced = isBlank(last.number) && (last !== entry.line || lines[last.number + 1]?.kind === "item");
    const ending = last.ending || lines[0]?.ending || "\n";
    const added = linesLike(entry, missing, isSpaced).map((line) => ending + line);
    const text = joinLines(lines.slice(0, last.number - 1)) + last.raw + added.join("") + last.ending;
    this.#reading = readMarkdown(text + joinLines(lines.slice(last.number)), { ...this.#source, pinned: plan.tasks });
  }
}
