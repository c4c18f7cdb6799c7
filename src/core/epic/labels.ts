export const IN_PROGRESS = "claude-in-progress";
export const NEEDS_HUMAN = "needs-human";

export const blockedBy = (ejected: number): string => `blocked-by:#${ejected}`;

/** The issues that these labels name as blockers. */
export const blockersIn = (labels: string[]): number[] =>
  labels.flatMap((label) => /^blocked-by:#([1-9]\d*)$/.exec(label)?.[1] ?? []).map(Number);
