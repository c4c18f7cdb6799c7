export const slugFor = (issue: number): string => `issue-${issue}`;

export const planPathFor = (issue: number): string => `.claude/plans/${slugFor(issue)}/plan.md`;
