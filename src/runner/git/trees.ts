import type { Tree } from "../../core/changes.ts";
import type { Work } from "../../core/run/state.ts";
import type { RunContext } from "../context.ts";

export async function pathsBetween({ workspace }: RunContext, from: Tree, to: Tree): Promise<string[]> {
  return from === to ? [] : (await workspace.changedPaths(from, to)).map(({ path }) => path);
}

/** Whether git still has both sides of a change. A fresh clone has neither. */
export async function isWhole({ workspace }: RunContext, { from, to }: Work): Promise<boolean> {
  return (await workspace.has(from)) && workspace.has(to);
}
