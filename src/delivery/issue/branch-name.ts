import type { Issue } from "../../core/forge.ts";
import type { IssueKey } from "../../core/issue-key.ts";
import { slugOf } from "../../plan/slug.ts";

const LABELS_BY_TYPE = {
  fix: ["bug", "fix", "defect"],
  docs: ["docs", "documentation"],
  refactor: ["refactor", "tech-debt"],
  chore: ["chore", "maintenance", "deps"],
  test: ["test", "testing"],
};
const MAX_WORDS = 4;

/** As in `feat/42-add-export`. Of the title, only plain letters and digits get into it. */
export function branchFor({ key, title, labels }: Pick<Issue, "key" | "title" | "labels">): string {
  const kinds = labels.map((label) => label.toLowerCase().replace(/^.*[/:] ?/, ""));
  const [type = "feat"] =
    Object.entries(LABELS_BY_TYPE).find(([, names]) => kinds.some((kind) => names.includes(kind))) ?? [];
  const plain = title
    .normalize("NFKD")
    .replace(/[\p{M}'’]/gu, "")
    .replace(/[^a-z\d]/gi, " ");
  return `${type}/${key}-${slugOf(plain, 40).split("-", MAX_WORDS).join("-") || "issue"}`;
}

export const isBranchOf = (issue: IssueKey, branch: string): boolean =>
  ["feat", ...Object.keys(LABELS_BY_TYPE)].some((type) => branch.startsWith(`${type}/${issue}-`));
