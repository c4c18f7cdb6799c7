import type { Mark } from "../../core/plan.ts";
import { annotationIn, meaningOf } from "./marks.ts";

/** What a task's first line says after its box: an id and tags, in any order and markup, and then the title. */
export interface Head {
  label?: string;
  /** The label with its markup, as in `**[P1-T1]**` or `Task 3:`. */
  written: string;
  title: string;
  tags: string[];
  isParallel: boolean;
  /** The state that its words give it. */
  says?: Mark;
}

/** A bare "S3" or "1.5" may just be the title's first word, so it is an id only in a plan where most tasks have one. */
export type Trust = "certain" | "any";

const SUFFIX = "(?:[a-z]{1,2}|[A-Z]|-[a-z]{2,12}(?=[\\]`*]))?";
const NUMBER = `\\d{1,9}(?:\\.\\d{1,9}){0,5}${SUFFIX}`;
const ID = `(?:(?:[A-Z][A-Z\\d]{0,11}[-.]){0,3}[A-Z]{0,8}${NUMBER}|#\\d{1,9})`;
const CERTAIN = /^(?:T\d|[A-Z\d]+-T\d|(?:US|TASK)-\d)/;
const LABELS = {
  marked: new RegExp(`^(?:\\[(?!US\\d)(${ID})\\](?!\\()|\`(${ID})\`(?=\\s|:|\\[|$))[:.]?`),
  named: new RegExp(`^(?:Task|TASK|Iteration) #?(${ID}|[A-Z](?=:))(?:[:.]|：|(?=\\s|$))`),
  bare: new RegExp(`^-?(${ID})(?:[:.)](?=\\s|$)|(?=\\s|\\[|$))`),
};
const TAG = /^(?:\[([\p{L}\p{N}_/+.,#: -]{1,40})\](?!\()|\((P)\))/u;
const MAX_TOKENS = 16;

export const isCertain = (label: string): boolean => CERTAIN.test(label);

export function readHead(text: string, trust: Trust): Head {
  const head: Head = { written: "", title: text.trim(), tags: [], isParallel: false };
  let emphasis = "";
  for (let count = 0; count < MAX_TOKENS; count++) {
    const [opener = ""] = /^(?:\*\*|~~|__(?=[A-Z[\d]))/.exec(head.title) ?? [];
    const close = opener ? head.title.indexOf(opener, 2) : -1;
    if (close > 0) {
      const rest = head.title.slice(close + 2);
      // "~~Redis~~ Postgres cache" is a correction. A struck id, or a whole struck title, is a withdrawal.
      const isWithdrawn = !/^\s*[\p{L}\p{N}]/u.test(rest) || LABELS.bare.test(head.title.slice(2, close));
      if (opener === "~~" && !isWithdrawn) break;
      if (opener === "~~") head.says = "skipped";
      else emphasis = opener;
      head.title = (head.title.slice(2, close) + rest).trim();
      continue;
    }
    const length = (head.label ? 0 : takeLabel(head, trust, emphasis)) || takeTag(head);
    if (length === 0) break;
    head.title = head.title.slice(length).replace(/^\s*(?:[-—–:·](?:\s+|$))?/, "");
  }
  head.says ??= annotationIn(head.title);
  return head;
}

/** The title of a task that pawl added is an agent's words, so nothing in it is taken for a tag or a state. */
export function readAddedHead(text: string, id: string | undefined): Head {
  const { label, written } = id ? { label: id, written: "" } : readHead(text, "any");
  const title = text.trim().slice(text.trim().startsWith(written) ? written.length : 0);
  return { label, written, title: title.trim().replace(/^\\(?=\p{P}|\p{S})/u, ""), tags: [], isParallel: false };
}

function takeLabel(head: Head, trust: Trust, emphasis: string): number {
  const marked = LABELS.marked.exec(head.title) ?? LABELS.named.exec(head.title);
  const found = marked ?? LABELS.bare.exec(head.title);
  const label = found?.[1] ?? found?.[2];
  if (!found || !label) return 0;
  const isPlainWord = /^\d+[A-Za-z]*$/.test(found[0]) && !emphasis;
  const isSure = isCertain(label) || (marked !== null && !found[0].startsWith("`"));
  if (isPlainWord || (!isSure && trust === "certain")) return 0;
  head.label = label;
  head.written = emphasis + found[0].replace(/^-/, "") + emphasis;
  return found[0].length;
}

function takeTag(head: Head): number {
  const found = TAG.exec(head.title);
  const tag = (found?.[1] ?? found?.[2])?.trim();
  if (!found || !tag) return 0;
  const state = /^(?:BLOCKED|SKIPPED|DEFERRED|DROPPED|CANCELL?ED)\b/i.test(tag) ? meaningOf(tag) : undefined;
  if (tag === "P") head.isParallel = true;
  else if (state) head.says = state;
  else head.tags.push(...tag.split(",").map((each) => each.trim()));
  return found[0].length;
}
