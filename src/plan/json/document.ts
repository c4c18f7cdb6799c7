import type { Edit, Node } from "jsonc-parser";
import type { NewTask, Plan, PlanEdit } from "../../core/plan.ts";
import { nextNumbers } from "../ids.ts";
import { oneLine } from "../one-line.ts";
import type { PlanDocument, PlanSource } from "../source.ts";
import { type JsonReading, NOTE_PREFIX, readJson, type Story, withoutNote } from "./read.ts";

export class JsonDocument implements PlanDocument {
  readonly #source: PlanSource;
  /** The text as it was read, and the changes to it since. Offsets stay true, so a tick needs no new reading. */
  #base: string;
  readonly #edits = new Map<string, Edit>();
  #reading: JsonReading;

  constructor(text: string, source: PlanSource) {
    this.#source = source;
    this.#base = text;
    this.#reading = readJson(text, source);
  }

  get plan(): Plan {
    return this.#reading.plan;
  }

  text(): string {
    let end = 0;
    const parts = [...this.#edits.values()]
      .sort((one, other) => one.offset - other.offset)
      .map(({ offset, length, content }) => {
        const before = this.#base.slice(end, offset);
        end = offset + length;
        return before + content;
      });
    return parts.join("") + this.#base.slice(end);
  }

  apply(edits: readonly PlanEdit[]): void {
    for (const edit of edits) {
      if (edit.kind === "status") continue;
      const story = this.#reading.stories.get(edit.kind === "add" ? edit.after : edit.task);
      if (!story) continue;
      if (edit.kind === "add") this.#add(story, edit.tasks);
      else if (edit.kind === "tick") this.#mark(story, "done", edit.note);
      else this.#mark(story, "open", "");
    }
  }

  newIds(after: string, count: number): string[] {
    const taken = [...this.plan.tasks, ...(this.#source.pinned ?? [])].map(({ id }) => id);
    return nextNumbers(after, count, taken);
  }

  #mark(story: Story, mark: "done" | "open", note: string | undefined): void {
    const { state, notes } = this.#reading.dialect;
    if ((story.task.mark === "done") !== (mark === "done")) {
      this.#set(story, state.key, state[mark]);
      story.task.mark = mark;
    }
    const written = notes && story.item[notes];
    if (!notes || typeof written !== "string" || note === undefined) return;
    const ours = oneLine(note) && NOTE_PREFIX + oneLine(note);
    this.#set(story, notes, [withoutNote(written), ours].filter(Boolean).join("\n"));
  }

  #set({ node, item }: Story, key: string, value: unknown): void {
    const name = `${node.offset} ${key}`;
    const content = JSON.stringify(value);
    // Of two properties with one name, it is the last that counts.
    const old = node.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1];
    if (item[key] === value) this.#edits.delete(name);
    else if (old) this.#edits.set(name, { offset: old.offset, length: old.length, content });
    else this.#edits.set(name, this.#following(node.children?.at(-1) ?? node, [`"${key}": ${content}`]));
  }

  #add(after: Story, tasks: NewTask[]): void {
    const { dialect, stories, plan } = this.#reading;
    const missing = tasks.filter(({ id }) => !stories.has(id));
    if (missing.length === 0) return;
    const outer = this.#spaceBefore(after.node);
    const inner = this.#spaceBefore(after.node.children?.[0] ?? after.node);
    const step = /[\r\n]/.test(inner) ? inner.slice(outer.length) || "  " : "";
    const lineBreak = inner.slice(0, inner.length - step.length);
    const written = missing.map(({ id, title }) => {
      const item = dialect.create({ id, title: oneLine(title) || id }, after.item);
      return JSON.stringify(item, undefined, step).replaceAll("\n", lineBreak);
    });
    this.#edits.set("add", this.#following(after.node, written));
    this.#base = this.text();
    this.#edits.clear();
    this.#reading = readJson(this.#base, { ...this.#source, pinned: plan.tasks });
  }

  /** jsonc-parser's own insertion would format the neighbours too. */
  #following(node: Node, values: string[]): Edit {
    const space = this.#spaceBefore(node);
    return {
      offset: node.offset + node.length,
      length: 0,
      content: values.map((value) => `,${space}${value}`).join(""),
    };
  }

  #spaceBefore({ offset }: Node): string {
    return /(?:\r\n|\r|\n)?[ \t]*$/.exec(this.#base.slice(Math.max(0, offset - 100), offset))?.[0] ?? "";
  }
}
