import { type Entry, fromLine, toLine } from "./entry.ts";

const MARKER = /^<!-- pawl (\{"v":\d+,"seq":(\d+),.*\}) -->[ \t\r]*$/gm;

/** An entry as it stands in `progress.md`: its words for people, and its JSON in a comment. */
export function toProgress(entry: Entry, line = toLine(entry)): string {
  const marker = `<!-- pawl ${line} -->\n`;
  if (!entry.message) return marker;
  const [headline = "", ...details] = entry.message.split(/\r\n|[\r\n\u2028\u2029]/);
  const time = `${entry.at.slice(0, 19).replace("T", " ")} UTC`;
  const lead = HEADINGS.includes(entry.type) ? `## ${inert(headline)}\n\n${time}` : `${time}: ${inert(headline)}`;
  // An indented block stays text, whatever a program printed into it.
  const block = details.map((detail) => `    ${detail}\n`).join("");
  return `\n${lead}\n\n${block && `${block}\n`}${marker}`;
}

/** The chain of entries in a `progress.md`. Where it forks, as after a torn entry was dropped, the later branch wins. */
export function entriesInProgress(text: string): Entry[] {
  const chain: Entry[] = [];
  for (const [, line = "", seq] of text.matchAll(MARKER)) {
    const before = Number(seq) - 1;
    const entry = before <= chain.length ? fromLine(line, chain[before - 1]?.sum ?? "") : undefined;
    if (entry && entry.sum !== chain[before]?.sum) chain.splice(before, chain.length, entry);
  }
  return chain;
}

/** What must be appended to a `progress.md` for it to hold all of `entries`. */
export function missingFromProgress(text: string, entries: readonly Entry[]): string {
  const present = entriesInProgress(text);
  const missing = entries.filter(({ seq, sum }) => present[seq - 1]?.sum !== sum);
  return `${text === "" || text.endsWith("\n") ? "" : "\n"}${missing.map((entry) => toProgress(entry)).join("")}`;
}

const HEADINGS: Entry["type"][] = ["run-started", "task-blocked"];

const inert = (text: string) => text.replace(/[\\<[`*]/g, "\\$&");
