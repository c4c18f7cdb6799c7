import { count } from "../core/count.ts";
import type { TaskStatus } from "../core/run/status.ts";

const TESTS_SHOWN = 3;

/** What the tests said of a task, a sentence each. */
export function proofLines({ proof, whyUnproven, untriedFunctions }: TaskStatus): string[] {
  const { tests = [], unnoticed = [] } = proof ?? {};
  const more = tests.length > TESTS_SHOWN ? `, and ${tests.length - TESTS_SHOWN} more` : "";
  return [
    tests.length > 0 && `Fails without the change: ${tests.slice(0, TESTS_SHOWN).join("; ")}${more}.`,
    whyUnproven && `Not proven: ${whyUnproven}.`,
    unnoticed.length > 0 && `Can be emptied with no test failing: ${unnoticed.join(", ")}.`,
    untriedFunctions && `${count(untriedFunctions, "added function")} could not be tried within limits.proof.`,
  ].filter((line) => typeof line === "string");
}
