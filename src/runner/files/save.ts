import { join } from "node:path";
import { describeFindings, type Finding } from "../../core/replies.ts";
import { readPlan } from "../../plan/document.ts";
import { readIfPresent, writeDurably } from "../../system/disk.ts";
import type { Effect } from "../context.ts";
import { recordPlan } from "../decisions/apply-decisions.ts";
import { capture } from "../git/capture-changes.ts";

/** Writes what a read-only role replied. It is safe to repeat, which is how a crash in it is settled. */
export const save: Effect<"save-started"> = async (context, { seq }) => {
  const { state, managed, planPaths, workspace } = context;
  const paper = state.lifecycle?.unsaved;
  if (!paper) return { type: "abandoned", intent: seq };
  const saved = (path: string, tree = state.files.tree) => ({ type: "save-ended", intent: seq, path, tree }) as const;

  if (paper.kind === "solution") {
    writeDurably(join(planPaths.root, paper.path), paper.text);
    const tree = await workspace.graft(state.files.tree, await capture(context), [paper.path]);
    await workspace.keep("snapshots", tree);
    return saved(paper.path, tree);
  }
  if (paper.kind === "review") {
    const path = `${planPaths.folderPath}/reviews/${planPaths.slug}-review.md`;
    writeDurably(join(planPaths.root, path), reviewText(state.plan.title, paper.findings));
    return saved(path);
  }

  const file = paper.kind === "plan" ? planPaths.plan : planPaths.discovery;
  // A person may have edited the draft that this one replaces.
  if ((readIfPresent(file) ?? paper.text) !== paper.text) managed.setAside(file, seq);
  if (paper.kind === "discover") {
    managed.write(file, paper.text);
    return saved(`${planPaths.folderPath}/discovery.md`);
  }
  managed.replacePlan(readPlan(paper.text, { path: planPaths.planPath }));
  recordPlan(context);
  return saved(planPaths.planPath);
};

function reviewText(title: string, findings: Finding[]): string {
  const has = (wanted: Finding["severity"]) => findings.some(({ severity }) => severity === wanted);
  const verdict = has("BLOCKER") ? "REQUIRES CHANGES" : has("WARNING") ? "PASS WITH WARNINGS" : "PASS";
  // An indented block stays text, whatever the reviewer wrote.
  const listed = findings.map(
    (each) => `\n## ${each.severity}\n\n${describeFindings([each]).replace(/^/gm, "    ")}\n`,
  );
  return `# Review${title && `: ${title}`}\n\n**Verdict**: ${verdict}\n${listed.join("")}`;
}
