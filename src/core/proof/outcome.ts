import { count } from "../count.ts";
import { type Diagnosis, SANDBOX_REFUSAL } from "../failure.ts";
import type { Evidence } from "../run/events.ts";
import { describeBroken } from "./doubts.ts";
import { type Proof, type ProofReport, proofOf, WHY_UNPROVEN } from "./proof.ts";

/** What `pawl prove` found. */
export interface ProveResult {
  /** `FAILED`: a check fails, or an old test does not hold. */
  verdict: "PROVEN" | "NO_SOURCE" | "UNPROVEN" | "FAILED";
  /** One sentence. */
  reason: string;
  /** Null when a check fails. */
  evidence: Evidence | null;
  proof: Proof | null;
  /** The commit that the working tree was held against. */
  base: string;
  /** The check that failed. */
  failed?: { check: string; error: string; log?: string };
  /** A sentence for each old test that fails on the new source, and one for those that no longer run. */
  oldTests: string[];
  /** What else the reader should know. */
  notes: string[];
}

export function resultOfFailure(
  base: string,
  { name, diagnosis, log }: { name: string; diagnosis: Diagnosis; log?: string },
): ProveResult {
  return {
    verdict: "FAILED",
    reason: `The check "${name}" fails.`,
    evidence: null,
    proof: null,
    base,
    failed: { check: name, error: diagnosis.error, log },
    oldTests: [],
    notes: diagnosis.kind === SANDBOX_REFUSAL ? [diagnosis.cause, diagnosis.next] : [],
  };
}

export function resultOfProof(base: string, report: ProofReport, isCovered: boolean): ProveResult {
  const { tests, unproven = "unnoticed", broken = [], brokenCount = 0, lost, untried } = report;
  const more = brokenCount > broken.length ? [`So do ${brokenCount - broken.length} more.`] : [];
  const oldTests = [...broken.map(describeBroken), ...more, ...(lost ? [lost] : [])];
  const verdicts: [boolean, ProveResult["verdict"], string][] = [
    [oldTests.length > 0, "FAILED", "The old tests do not hold."],
    [
      tests.length > 0,
      "PROVEN",
      `${count(tests.length, "test")} ${tests.length === 1 ? "fails" : "fail"} without the change.`,
    ],
    [unproven === "no-source", "NO_SOURCE", "The change touches no source code, so there is nothing to prove."],
  ];
  const [, verdict, reason] = verdicts.find(([holds]) => holds) ?? [
    true,
    "UNPROVEN",
    `The change is not proven: ${WHY_UNPROVEN[unproven]}.`,
  ];
  const evidence = tests.length > 0 ? "proven" : isCovered ? "checked" : "unchecked";
  const notes = untried ? [`${count(untried, "added function")} could not be tried within limits.proof.`] : [];
  return { verdict, reason, evidence, proof: proofOf(report), base, oldTests, notes };
}
