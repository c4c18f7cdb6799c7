import type { AgentSpec } from "../agents/agent.ts";
import { PawlError } from "../core/errors.ts";
import type { Mark, Plan, PlanEdit, PlanTask } from "../core/plan.ts";

export interface Pin {
  id: string;
  title: string;
  mark?: Mark;
}

export interface PlanSource {
  /** As it should appear in messages, and with any `#tag`. */
  path: string;
  /** The tasks as pawl last knew them, so that those with no label of their own keep their ids. */
  pinned?: readonly Pin[];
}

export interface PlanDocument {
  readonly plan: Plan;
  text(): string;
  /** Changes the text and `plan`. Edits for tasks that the plan does not have are ignored. */
  apply(edits: readonly PlanEdit[]): void;
  /** Unused ids, in the plan's style, for tasks that are to follow `after`. */
  newIds(after: string, count: number, why: "split" | "repair"): string[];
  /** The agents that a pipeline names, by step. */
  readonly agents?: ReadonlyMap<string, AgentSpec>;
}

/** A task as a dialect reads it, before its id and its dependencies are settled. */
export interface Draft {
  task: PlanTask;
  label?: string;
  /** The plan's words for what it depends on. */
  needs: string[];
  /** pawl wrote it, so it does not count toward the positions of the others. */
  isAdded?: boolean;
}

/** Each tag of a Task Master file is a plan of its own, which is named as in `tasks.json#billing`. */
export function splitAddress(address: string): { path: string; tag?: string } {
  const [, path = address, tag] = /^(.*\.json)#([^/#]+)$/is.exec(address) ?? [];
  return { path, tag };
}

export type Warn = (line: number, message: string) => void;

const LIMITS = {
  bytes: 10 * 1024 * 1024,
  tasks: 20_000,
  boxes: 100_000,
  lines: 500_000,
  "characters in a line": 1_000_000,
  dependencies: 1_000_000,
};

const tooBig = (path: string, limit: string): PawlError =>
  new PawlError("usage", `${path} is too big: a plan may have at most ${limit}.`, "Divide it into several plans.");

export function checkCount(path: string, what: Exclude<keyof typeof LIMITS, "bytes">, count: number): void {
  if (count > LIMITS[what]) throw tooBig(path, `${LIMITS[what].toLocaleString("en-US")} ${what}`);
}

export function checkBytes(path: string, bytes: number): void {
  if (bytes > LIMITS.bytes) throw tooBig(path, "10 MB");
}
