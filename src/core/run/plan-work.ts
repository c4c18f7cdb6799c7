import type { State, Work } from "./state.ts";

/** All that the plan's tasks have changed, less what a person did and what is not yet accepted. */
export function acceptedWork({ files, active }: State): Work {
  return { from: files.since.start, to: active?.base ?? files.wanted?.to ?? files.tree };
}
