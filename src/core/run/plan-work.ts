import { acceptedTree } from "./attempt.ts";
import type { State, Work } from "./state.ts";

/** All that the plan's tasks have changed, less what a person did and what is not yet accepted. */
export const acceptedWork = (state: State): Work => ({ from: state.files.since.start, to: acceptedTree(state) });
