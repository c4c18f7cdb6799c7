import { basename } from "node:path";
import { type Diagnosis, SANDBOX_REFUSAL } from "../core/failure.ts";
import type { Refusal } from "../system/supervisor-types.ts";

/** A refused write is the cause if the first error is about it. If not, it may have been harmless, and is only mentioned. */
export function withRefusal(diagnosis: Diagnosis, refused: Refusal | undefined): Diagnosis {
  if (!refused) return diagnosis;
  const cause = `The sandbox refused a write to ${refused.path}.`;
  return diagnosis.kind === "permission" || diagnosis.error.includes(basename(refused.path))
    ? { ...diagnosis, kind: SANDBOX_REFUSAL, class: "user-correctable", cause, next: refused.fix }
    : { ...diagnosis, next: `${diagnosis.next} ${cause} ${refused.fix}` };
}
