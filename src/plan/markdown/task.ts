import type { Mark, PlanTask } from "../../core/plan.ts";
import type { Draft, Warn } from "../source.ts";
import { soleCommand } from "./commands.ts";
import { type Entry, isHeading } from "./entry.ts";
import { inlineNeeds, isField, pathsInSentence, readFields } from "./fields.ts";
import type { Line } from "./lines.ts";
import { annotationIn, type Box, boxOfItem, type MarkReader } from "./marks.ts";

/** A task, with what is needed to edit it in place. */
export interface Placed extends Draft {
  entry: Entry;
  /** The boxes that hold its state: its own, or else its steps. */
  boxes: Map<Box, Mark>;
  /** The lines onto which its title wraps. */
  wrapped: Line[];
  /** The state that its words, or its parent, give it while its box is empty. */
  says: Mark;
}

const HUMAN =
  /(?<!\b(?:the|an?) )\b(?:USER|HUMAN|MANUAL|OPERATOR)[ -](?:STEP|ACTION|TASK|ONLY)\b|^(?:HUMAN|USER):|\([Hh]uman\)/;
const OPTIONAL = /^\(optional\)|^optional:|\(optional\)[*_.]{0,3}$/i;
const MAX_INHERITED = 2000;

export function placeTask(entry: Entry, dialect: string, markOf: MarkReader, warn: Warn): Placed {
  const { head, line, box } = entry;
  const wrapped = wrappedLines(entry);
  const title = titleOf(entry);
  // The words of a task that pawl added are an agent's, and have no say in how it is run.
  const words = line.added ? "" : title;
  const details = entry.body.slice(wrapped.length);
  const { needs, files, verify, proseVerify, allow } = readFields(details, warn);
  const family = line.added ? [] : lineage(entry);
  const hasTag = (pattern: RegExp) => head.tags.some((tag) => pattern.test(tag));
  const isDropped = (above: Entry) =>
    above.head.says === "skipped" || (above.box && markOf(above.box, "") === "skipped");

  const task: PlanTask = {
    id: "",
    title: title || (head.label ?? ""),
    body: "",
    line: line.number,
    mark: "open",
    optional:
      OPTIONAL.test(words) || hasTag(/^optional$/i) || family.some((it) => it.box?.isStarred || it.section.isOptional),
    human: HUMAN.test(words) || hasTag(/^human$/i) || hasTag(HUMAN),
    tags: head.tags,
    depends: [],
    verify,
    allow,
    files: dialect === "spec-kit" && files.length === 0 ? pathsInSentence(words) : files,
  };
  const isBare = details.every((each) => each.text.trim() === "" || isField(each));
  const command = isBare ? soleCommand(words) : undefined;
  if (command) task.command = command;
  if (proseVerify.length > 0) task.proseVerify = proseVerify;

  const placed: Placed = {
    task,
    entry,
    wrapped,
    label: head.label,
    isAdded: line.added !== undefined,
    needs: [...needs, ...inlineNeeds(words)],
    boxes: new Map((box ? [box] : entry.steps).map((each) => [each, markOf(each, box ? title : each.line.text)])),
    says: head.says ?? annotationIn(words) ?? (family.slice(1).some(isDropped) ? "skipped" : "open"),
  };
  refresh(placed);
  return placed;
}

/** Derives what an edit can change, so that the task stays as a fresh reading would give it. */
export function refresh({ task, entry, boxes, wrapped, says }: Placed): void {
  const marks = new Set(boxes.values());
  const mark = (["blocked", "open", "done", "skipped"] as const).find((each) => marks.has(each)) ?? "open";
  task.mark = mark === "open" ? says : mark;

  const own = entry.body.slice(wrapped.length).filter(({ number }) => number <= entry.last.number);
  const inherited = lineage(entry).slice(1).reverse().map(summaryOf);
  task.body = [textOf(own), ...inherited].filter(Boolean).join("\n\n");
}

/** What a child is told of its parent. It is made once, however many children there are. */
function summaryOf(parent: Entry): string {
  const name = [parent.head.label, parent.head.title].filter(Boolean).join(": ");
  parent.summary ??= `Part of ${name}\n${textOf(parent.body)}`.slice(0, MAX_INHERITED).trimEnd();
  return parent.summary;
}

export const titleOf = (entry: Entry): string =>
  [entry.head.title, ...wrappedLines(entry).map(({ text }) => text)].join(" ").replace(/\s+/g, " ").trim();

/** Lines as they are written, without their common indent or runs of blank lines. */
export function textOf(lines: Line[]): string {
  const texts = lines.map(({ raw, kind }) =>
    kind === "blank" && !raw.includes("<!--") ? "" : raw.replace(/^\ufeff/, ""),
  );
  const indentOf = (text: string) => (text.trim() ? text.length - text.trimStart().length : Number.POSITIVE_INFINITY);
  const indent = texts.reduce((least, text) => Math.min(least, indentOf(text)), Number.POSITIVE_INFINITY);
  return texts
    .filter((text, row) => text || texts[row - 1] || lines[row]?.kind === "code")
    .map((text) => text.slice(indent).trimEnd())
    .join("\n")
    .trimEnd();
}

/** The entry and those above it, innermost first. */
export const lineage = (entry: Entry): Entry[] => [entry, ...(entry.parent ? lineage(entry.parent) : [])];

/** A line goes on with the title's sentence if it starts in lower case, or the one above it was plainly cut short. */
function wrappedLines(entry: Entry): Line[] {
  if (isHeading(entry) || entry.line.added) return [];
  const end = entry.body.findIndex((line, row) => {
    const above = (entry.body[row - 1] ?? entry.line).text.trimEnd();
    if (line.kind !== "text" || isField(line) || boxOfItem(line) || /^\s*(?:[|>]|[\w* ]{1,30}:\**\s)/.test(line.text))
      return true;
    const isCutShort = /,$|\b(?:and|or|the|an?|of|to|in|with|for)$/.test(above.slice(-6));
    return !(
      isCutShort ||
      /^\s*[\p{Ll}(]/u.test(line.text) ||
      (above.length > 70 && !/[.!?:][*_]*$/.test(above.slice(-3)))
    );
  });
  return end < 0 ? entry.body : entry.body.slice(0, end);
}
