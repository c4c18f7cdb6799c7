import { confirm, failuresOn, type Noticed, type Question, touchedFiles } from "./new-tests.ts";
import type { TestResult } from "./results.ts";
import { type Selection, selecting } from "./trials.ts";

export interface Emptied {
  unnoticed: string[];
  untried: string[];
  /** New tests that fail with one function emptied, where the whole change could not be taken out. */
  tests: TestResult[];
}

/** Which of these added functions can be emptied with no test failing? The likeliest tests are tried first. */
export async function emptyEach(
  question: Question,
  functions: string[],
  { tests: proof, isUnloaded }: Noticed,
  hasTime: () => boolean,
): Promise<Emptied> {
  const files = touchedFiles(question.change, question.passing);
  const likeliest = proof.length > 0 ? selecting(proof) : files.length > 0 ? { files } : undefined;
  const untried: string[] = [];
  let tests = proof;

  /** Whether they go unnoticed. A run that does not load, or does not end, has noticed. */
  async function survive(emptied: string[], only?: Selection): Promise<boolean> {
    const variant = { functions: emptied };
    const { failed, unproven, results } = await failuresOn(question, variant, only);
    const fresh = failed.filter((test) => !question.old.passedBefore(test));
    if (isUnloaded && tests.length === 0 && fresh.length > 0) ({ tests } = await confirm(question, variant, fresh));
    if (unproven === "timeout" && !hasTime()) untried.push(...emptied);
    return unproven === "unnoticed" && results.every(({ status }) => status !== "failed");
  }

  async function survivors(candidates: string[], only?: Selection): Promise<string[]> {
    const left: string[] = [];
    for (const each of candidates) {
      if (!hasTime()) untried.push(each);
      else if (await survive([each], only)) left.push(each);
    }
    return left;
  }

  const left = likeliest ? await survivors(functions, likeliest) : functions;
  const areAllUnnoticed = left.length > 1 && hasTime() && (await survive(left));
  return { unnoticed: areAllUnnoticed ? left : await survivors(left), untried, tests };
}
