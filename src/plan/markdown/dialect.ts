import { type Entry, isHeading } from "./entry.ts";

interface Evidence {
  title: string;
  path: string;
  /** Whether the id of any task or group has this form. */
  hasId(pattern: RegExp): boolean;
  entries: Entry[];
}

/** The first that fits. All share one grammar; `marks.ts` and `task.ts` hold the two places where they differ. */
const DIALECTS: Record<string, (evidence: Evidence) => boolean> = {
  native: ({ hasId }) => hasId(/-T\d/),
  "spec-kit": ({ hasId }) => hasId(/^T\d{3}/),
  kiro: ({ entries, hasId, title, path }) =>
    entries.some(({ box, body }) => box?.isStarred || body.some(({ text }) => /_Requirements?:/.test(text))) ||
    entries.some((entry) => !isHeading(entry) && /^\d+$/.test(entry.head.label ?? "") && entry.children.length > 0) ||
    (hasId(/^\d/) && (/^Implementation Plan/.test(title) || path.includes(".kiro/"))),
  "task-headings": ({ entries }) => entries.some(isHeading),
  openspec: ({ hasId }) => hasId(/^\d+\.\d/),
};

export function dialectOf(entries: Entry[], title: string, path: string): string {
  const hasId = (pattern: RegExp) => entries.some(({ head, line }) => !line.added && pattern.test(head.label ?? ""));
  const found = Object.entries(DIALECTS).find(([, fits]) => fits({ entries, title, path, hasId }));
  return found?.[0] ?? (entries.some(({ section }) => /^Phase/i.test(section.phase?.title ?? "")) ? "native" : "plain");
}
