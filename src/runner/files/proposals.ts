import { rmSync } from "node:fs";
import { basename, join } from "node:path";
import { type Caveat, listOf } from "../../core/caveats.ts";
import { PawlError } from "../../core/errors.ts";
import { shellWord } from "../../core/run/retry-strategy.ts";
import { type PlanDocument, readPlan } from "../../plan/document.ts";
import { removeNewTicks } from "../../plan/new-ticks.ts";
import { readIfPresent, writeDurably } from "../../system/disk.ts";
import { type PendingDecision, postDecision } from "../decisions/inbox.ts";
import type { PlanPaths } from "../start/plan-paths.ts";

// During a run pawl cannot tell who edited the plan, so an edit is undone and waits for a person to accept it.

type Edit = NonNullable<PendingDecision["edit"]>;

const fileOf = ({ store }: PlanPaths) => join(store, "proposals.json");
const proposalsOf = (planPaths: PlanPaths): Edit[] => JSON.parse(readIfPresent(fileOf(planPaths)) ?? "[]");

/** What to tell a person about an edit to the plan or the settings, whose text is kept at `aside`. */
export function caveatsOfEdit(planPaths: PlanPaths, known: PlanDocument, path: string, aside: string): Caveat[] {
  const kept = `${basename(path)} was edited during the run, and the edit was set aside.`;
  const copyBack: Caveat = {
    kind: "outside",
    text: `${kept} If it is yours, after the run: cp ${shellWord(aside)} ${shellWord(path)}`,
  };
  if (path === planPaths.settings) return [copyBack];
  if (path !== planPaths.plan) return [];
  const edited = withoutNewTicks(planPaths, known, readIfPresent(aside) ?? "");
  if (!edited) return [copyBack];
  const edit = { before: known.text(), after: edited.text() };
  if (edit.after === edit.before) return [];
  writeDurably(fileOf(planPaths), JSON.stringify([...proposalsOf(planPaths), edit]));
  const ids = new Set(known.plan.tasks.map(({ id }) => id));
  const added = edited.plan.tasks.filter(({ id }) => !ids.has(id)).map(({ title }) => `"${title}"`);
  const what = added.length > 0 ? `It adds ${listOf(added, 3)}.` : `It is kept as ${aside}.`;
  return [
    { kind: "proposal", text: `${kept} ${what} If it is yours: pawl edit --accept ${shellWord(planPaths.address)}` },
  ];
}

/** Undefined if the text is no plan. */
function withoutNewTicks({ address }: PlanPaths, known: PlanDocument, text: string): PlanDocument | undefined {
  try {
    const edited = readPlan(text, { path: address, pinned: known.plan.tasks });
    removeNewTicks(edited, known.plan.tasks);
    return edited;
  } catch (error) {
    if (error instanceof PawlError) return undefined;
    throw error;
  }
}

/** Turns each edit that waits into a decision, and gives their ids. */
export function acceptProposals(planPaths: PlanPaths): string[] {
  const ids = proposalsOf(planPaths).map((edit) =>
    postDecision(planPaths, { decision: { kind: "edit", isProposal: true }, edit }),
  );
  rmSync(fileOf(planPaths), { force: true });
  return ids;
}
