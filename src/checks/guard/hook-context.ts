import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Check } from "../../core/checks.ts";
import type { RuleDefinition } from "../../profiles/code-rule.ts";

/** What hooks need to know of a run, written out so that they never fold the ledger. */
export interface HookContext {
  /** The working tree in which the agent runs. */
  root: string;
  /** Absolute, or from `root`, like the other paths. */
  planPath: string;
  /** Files and folders that only pawl may change. */
  protectedPaths: string[];
  checks: Check[];
  rules: readonly RuleDefinition[];
  /** Where the plan stands and the dead ends, as the agent should read it. Already masked. */
  standing: string;
}

/** `gitDir` is the working tree's own (`git rev-parse --absolute-git-dir`), so parallel tasks do not share it. */
export const hookFolder = (gitDir: string): string => join(gitDir, "pawl", "hooks");
export const hookMemoryFolder = (gitDir: string): string => join(hookFolder(gitDir), "sessions");
export const hookContextPath = (gitDir: string): string => join(hookFolder(gitDir), "context.json");

/** The writer's process id goes with it: a context that a killed run left behind protects nothing. */
export function writeHookContext(gitDir: string, context: HookContext): void {
  const path = hookContextPath(gitDir);
  const draft = `${path}.${process.pid}`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(draft, JSON.stringify({ ...context, pid: process.pid }));
  renameSync(draft, path);
}

export function clearHookContext(gitDir: string): void {
  rmSync(hookContextPath(gitDir), { force: true });
}
