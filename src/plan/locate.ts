import { createHash } from "node:crypto";
import { readdirSync, statSync } from "node:fs";
import { join, posix } from "node:path";

/** `*` stands for any text within one name. Case is ignored. */
const USUAL_PLACES = [
  ".claude/plans/*/plan.md",
  ".claude/plans/*/plan-*.md",
  ".claude/plans/*.md",
  "specs/*/tasks.md",
  ".specify/specs/*/tasks.md",
  ".kiro/specs/*/tasks.md",
  "openspec/changes/*/tasks.md",
  "docs/plans/*.md",
  "docs/superpowers/plans/*.md",
  ".taskmaster/tasks/tasks.json",
  "tasks/tasks.json",
  "prd.json",
  "scripts/ralph/prd.json",
  "plan.md",
  "tasks.md",
  "todo.md",
  "prd.md",
  "implementation_plan.md",
  "fix_plan.md",
  "@fix_plan.md",
  ".ralph/fix_plan.md",
];

const COMPANIONS = ["spec.md", "requirements.md", "proposal.md", "design.md", "plan.md", "data-model.md", "prd.md"];

/** Files that may be plans, from the root. Nothing is read, so some may turn out to have no tasks. */
export const findPlans = (root: string): string[] => filesMatching(root, ".", USUAL_PLACES);

/** The spec and design files beside a plan, from the root. */
export function companions(root: string, path: string): string[] {
  const stem = posix.basename(path, ".md");
  // Plans that share a folder keep their design under their own name.
  const patterns = [...COMPANIONS, `${stem}-design.md`, `${stem}-spec.md`];
  if (path.includes("openspec/changes/")) patterns.push("specs/*/spec.md");
  if (path.startsWith(".taskmaster/")) patterns.push("../docs/prd.*");
  const isOtherPlan = (found: string) => /(^|\/)plan\.md$/i.test(found) && stem !== "tasks";
  return filesMatching(root, posix.dirname(path), patterns).filter((found) => found !== path && !isOtherPlan(found));
}

/** Safe as a folder's name and as one part of a git ref. The hash keeps apart paths that read alike. */
export function planSlug(path: string): string {
  const own = /^\.claude\/plans\/([^/]+)\/plan\.md$/.exec(path)?.[1];
  if (own && /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.-]*$/u.test(own) && !/\.\.|\.$|\.lock$/.test(own)) return own;
  const words = path
    .replace(/\.\w+$/, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g) ?? ["plan"];
  const readable = words.join("-").slice(-60).replace(/^-/, "");
  return `${readable}-${createHash("sha256").update(path).digest("hex").slice(0, 8)}`;
}

function filesMatching(root: string, folder: string, patterns: string[]): string[] {
  // Most patterns share a folder, which may be large.
  const listings = new Map<string, string[]>();
  const list = (path: string) => {
    if (!listings.has(path))
      listings.set(
        path,
        orElse([], () => readdirSync(join(root, path))),
      );
    return listings.get(path) ?? [];
  };
  const step = (paths: string[], part: string) => paths.flatMap((path) => childrenMatching(list, path, part));
  const found = patterns.flatMap((pattern) => pattern.split("/").reduce(step, [folder]));
  return [...new Set(found)].filter((path) => orElse(false, () => statSync(join(root, path)).isFile()));
}

function childrenMatching(list: (folder: string) => string[], folder: string, pattern: string): string[] {
  if (pattern === "..") return [posix.dirname(folder)];
  const [start = "", end] = pattern.toLowerCase().split("*");
  const matches = (name: string) => (end === undefined ? name === start : name.startsWith(start) && name.endsWith(end));
  return list(folder)
    .filter((name) => matches(name.toLowerCase()))
    .sort()
    .map((name) => posix.join(folder, name));
}

/** A place that is missing or closed to us holds no plan. */
function orElse<T>(fallback: T, look: () => T): T {
  try {
    return look();
  } catch {
    return fallback;
  }
}
