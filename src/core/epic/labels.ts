import { type IssueKey, KEY_PATTERN, keyOf, nameOf } from "../issue-key.ts";

export const IN_PROGRESS = "claude-in-progress";
export const NEEDS_HUMAN = "needs-human";
const BLOCKED_BY = new RegExp(`^blocked-by:#?(${KEY_PATTERN})$`);

export const blockedBy = (ejected: IssueKey): string => `blocked-by:${nameOf(ejected)}`;

/** The issues that these labels name as blockers. */
export const blockersIn = (labels: string[]): IssueKey[] =>
  labels.flatMap((label) => BLOCKED_BY.exec(label)?.[1] ?? []).map(keyOf);
