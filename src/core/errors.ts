/** `usage`: bad input, `waiting`: a person must act, `locked`: another run is live, `fault`: pawl or the disk. */
export type ErrorKind = "usage" | "waiting" | "locked" | "fault";

/** A failure that pawl can explain: the message gives the cause, and each hint a way forward. */
export class PawlError extends Error {
  override readonly name = "PawlError";
  readonly kind: ErrorKind;
  readonly hints: readonly string[];

  constructor(kind: ErrorKind, message: string, ...hints: string[]) {
    super(message);
    this.kind = kind;
    this.hints = hints;
  }
}
