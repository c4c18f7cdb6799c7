import type { SgNode } from "@ast-grep/napi";

/** Where a file's tests and their parts are. Each language has a function that finds these in its tree. */
export interface Outline {
  tests: { node: SgNode; name: string }[];
  /** Each statement that says what must be true, as its parts without the message. */
  assertions: SgNode[][];
  /** Tables of cases, whose rows may grow. */
  tables: SgNode[];
  /** Each turns off the tests inside it, or the test that it stands in. */
  skips: SgNode[];
  /** Each turns off every other test. */
  focuses: SgNode[];
  /** Inside a test, each keeps a failure from happening or from being seen. */
  escapes: SgNode[];
}

/** The children of a list of arguments, up to the message that may follow the first `count`. */
export function beforeMessage(list: SgNode | null | undefined, count = Number.POSITIVE_INFINITY): SgNode[] {
  const children = list?.children() ?? [];
  const comma = children.flatMap((child, at) => (child.kind() === "," ? at : []))[count - 1];
  return children.slice(0, comma);
}

/** How many arguments an assertion of this name takes before its message, if it is known. */
export const arityOf = (name: string, arities: [RegExp, number][]): number | undefined =>
  arities.find(([pattern]) => pattern.test(name))?.[1];

export const present = (nodes: (SgNode | null | undefined)[]): SgNode[] => nodes.filter((node) => node != null);
