import type { IssueKey } from "../../core/issue-key.ts";

export const slugFor = (issue: IssueKey): string => `issue-${issue}`;

export const planPathFor = (issue: IssueKey): string => `.claude/plans/${slugFor(issue)}/plan.md`;
