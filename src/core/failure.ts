/** Who can put a failure right, which decides whether it is waited out, retried, or handed to a person. */
export type FailureClass = "transient" | "agent-correctable" | "user-correctable" | "permanent";

/** A failure, understood. */
export interface Diagnosis {
  class: FailureClass;
  /** The name of the row of the classification table that matched, such as `missing-program`. */
  kind: string;
  /** Why it happened, in one sentence. */
  cause: string;
  /** What to do about it, in one sentence. */
  next: string;
  /** The first real error, in the program's own words. At most 2,000 characters. */
  error: string;
  /** Equal for the same error, despite timings, paths and line shifts. */
  fingerprint: string;
}

/** The error is about the machine or a service, and says nothing of the code. */
export const pointsOutward = ({ class: kind }: Diagnosis): boolean =>
  kind === "transient" || kind === "user-correctable";

/** The kind of a failure that is a write which pawl's sandbox refused. */
export const SANDBOX_REFUSAL = "sandbox";
