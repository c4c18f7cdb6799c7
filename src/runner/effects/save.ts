import { join } from "node:path";
import { describeFindings, type Finding } from "../../core/replies.ts";
import { readIfPresent, writeDurably } from "../../ledger/disk.ts";
import { readPlan } from "../../plan/document.ts";
import { capture } from "../aftermath.ts";
import { recordPlan } from "../letters.ts";
import type { Effect } from "../session.ts";

/** Writes what a read-only role replied. It is safe to repeat, which is how a crash in it is settled. */
export const save: Effect<"save-started"> = async (session, { seq }) => {
  const { state, own, places, workspace } = session;
  const paper = state.lifecycle?.unsaved;
  if (!paper) return { type: "abandoned", intent: seq };
  const saved = (path: string, tree = state.files.tree) => ({ type: "save-ended", intent: seq, path, tree }) as const;

  if (paper.kind === "solution") {
    writeDurably(join(places.root, paper.path), paper.text);
    const tree = await workspace.graft(state.files.tree, await capture(session), [paper.path]);
    await workspace.keep("snapshots", tree);
    return saved(paper.path, tree);
  }
  if (paper.kind === "review") {
    const path = `${places.folderPath}/reviews/${places.slug}-review.md`;
    writeDurably(join(places.root, path), reviewText(state.plan.title, paper.findings));
    return saved(path);
  }

  const file = paper.kind === "plan" ? places.plan : places.discovery;
  // A person may have edited the draft that this one replaces.
  if ((readIfPresent(file) ?? paper.text) !== paper.text) own.setAside(file, seq);
  if (paper.kind === "discover") {
    own.write(file, paper.text);
    return saved(`${places.folderPath}/discovery.md`);
  }
  own.replacePlan(readPlan(paper.text, { path: places.planPath }));
  recordPlan(session);
  return saved(places.planPath);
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
