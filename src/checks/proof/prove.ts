import type { Tree } from "../../core/changes.ts";
import type { Check } from "../../core/checks.ts";
import type { ProofReport } from "../../core/proof/proof.ts";
import { type Asking, askTests, buildsForTests } from "../../core/proof/questions.ts";
import {
  describeTrial,
  type Selection,
  type Suite,
  selecting,
  type Trial,
  type Variant,
} from "../../core/proof/trials.ts";
import type { CheckContext } from "../check-context.ts";
import { type CheckRun, runCheck } from "../run-check.ts";
import { goneOnlyFromGit, type Swapping, swapper } from "../swap.ts";
import { readChange } from "./change.ts";

export interface Proving extends Swapping, Omit<Asking, "hasTime" | "own"> {
  /** The files before the change. */
  base: Tree;
  /** Where the old tests come from, if not from `base`: tests that were written first are old by now. */
  testsBase?: Tree;
  /** Paths that are no part of the change. */
  ignored: string[];
  suites: (Omit<Suite, "run"> & { check: Check; ms: number })[];
  /** The checks that have passed on the change. */
  passed: Check[];
  /** `limits.check`. */
  timeoutMs: number;
  /** `limits.proof`. */
  limitMs: number;
  checkContext(check: Check): Omit<CheckContext, "root" | "changed" | "everything" | "timeoutMs">;
  onTrial?(check: Check, description: string): void;
}

/** Code that nobody wrote may never end. It gets this many times as long as the check took, and a little more. */
const SLACK = 5;
const GRACE_MS = 20_000;

class Interrupted extends Error {}

/**
 * Asks the two questions in place, because tests need the ignored files around them, and an editable install would
 * make a second checkout import this one's code. The files that it swapped are back when it returns.
 */
export async function prove(proving: Proving): Promise<ProofReport | "interrupted"> {
  const { root, workspace, base, tree, testsBase = base, ignored, suites, limitMs } = proving;
  const changesSince = async (from: Tree) =>
    (await workspace.changes(from, tree)).filter(({ path }) => !ignored.includes(path));
  const changes = await changesSince(base);
  const change = readChange(changes);
  const own = testsBase === base ? change : readChange(await changesSince(testsBase));
  const changed = changes.flatMap(({ path, oldPath }) => (oldPath ? [path, oldPath] : path));
  const unswappable = goneOnlyFromGit(root, changes);
  const files = swapper(proving, "proof");
  const stale = new Set<Check>();
  /** Where a change is just one function, taking out the change has already tried that function emptied. */
  const withoutChange = new Map<string, Trial>();
  let spentOnFunctions = 0;

  async function treeOf(variant: Variant): Promise<Tree> {
    const isOwn = variant.oldTests && !variant.source;
    const { old, texts } = (isOwn ? own : change).recipeFor(variant);
    const grafted = await workspace.graft(
      tree,
      isOwn ? testsBase : base,
      old.filter((path) => !unswappable.has(path)),
    );
    return texts.size > 0 ? workspace.withTexts(grafted, texts) : grafted;
  }

  async function run({ check, ms }: Proving["suites"][number], variant: Variant, only?: Selection): Promise<Trial> {
    const target = await treeOf(variant);
    const key = JSON.stringify([check.name, target, only]);
    const earlier = variant.functions && withoutChange.get(key);
    // Only once, as a trial that is asked for again is meant to tell a flaky test.
    if (earlier && withoutChange.delete(key)) return earlier;
    proving.onTrial?.(check, describeTrial(check.name, variant));
    await files.show(target);
    const isTakenOut = variant.source !== undefined || variant.functions !== undefined;
    const left = variant.functions ? Math.max(1, limitMs - spentOnFunctions) : proving.timeoutMs;
    const timeoutMs = isTakenOut ? Math.min(left, SLACK * ms + GRACE_MS) : left;
    const ran = await runAfterBuilds(check, { timeoutMs, only, testsOnly: true });
    if (variant.functions) spentOnFunctions += ran.result.ms;
    if (target === tree) stale.delete(check);
    else stale.add(check);
    if (variant.source) withoutChange.set(key, trialOf(ran));
    return trialOf(ran);
  }

  async function runAfterBuilds(check: Check, how: Partial<CheckContext>): Promise<Exclude<CheckRun, "interrupted">> {
    const runOne = async (each: Check, more?: Partial<CheckContext>) => {
      const ran = await runCheck(each, {
        ...proving.checkContext(each),
        root,
        changed,
        everything: false,
        timeoutMs: proving.timeoutMs,
        ...more,
      });
      if (ran === "interrupted") throw new Interrupted();
      return ran;
    };
    for (const build of proving.passed.filter(buildsForTests)) {
      const { result } = await runOne(build);
      if (result.status === "failed")
        return { result: { ...result, diagnosis: { ...result.diagnosis, kind: "compile-error" } } };
    }
    return runOne(check, how);
  }

  try {
    const asked = suites.map((suite) => ({
      ...suite,
      run: (variant: Variant, only?: Selection) => run(suite, variant, only),
    }));
    const report = await askTests(change, asked, { ...proving, own, hasTime: () => spentOnFunctions < limitMs });
    // A check that builds as it goes has left a build of code that is not there.
    for (const suite of asked.filter(({ check }) => stale.has(check))) await suite.run({}, leastOf(suite));
    return report;
  } catch (error) {
    if (error instanceof Interrupted) return "interrupted";
    throw error;
  } finally {
    await files.show(tree);
  }
}

export function trialOf({ result, tests }: Exclude<CheckRun, "interrupted">): Trial {
  if (result.status !== "failed") return { status: result.status, tests };
  const { kind, error } = result.diagnosis;
  return { status: kind === "timeout" ? "timeout" : "failed", tests, kind, error };
}

const leastOf = ({ now }: Omit<Suite, "run">): Selection | undefined =>
  selecting(now?.tests?.results.slice(0, 1) ?? []);
