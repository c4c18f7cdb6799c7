import type { Agent } from "../../agents/agent.ts";
import type { CheckResult, Tier } from "../../core/checks.ts";
import type { CallerLimits } from "../../core/run/rules/caller-limits.ts";
import type { RunSettings } from "../../core/run/settings.ts";
import type { Status } from "../../core/run/status.ts";
import type { Entry } from "../../ledger/entry.ts";
import type { PlanAddress } from "./locate.ts";

import type { PlanPaths } from "./plan-paths.ts";

/** The flags of `pawl work`, and the ways to watch a run. */
export interface WorkOptions extends PlanAddress, CallerLimits {
  /** A built-in agent's name, or several with commas between, in fallback order. */
  agent?: string;
  /** What to build: runs the full lifecycle. The path of a plan does too, without discovery or planning. */
  feature?: string;
  /** The name of the feature's folder under `.claude/plans/`. Default: from its first words. */
  slug?: string;
  /** Where the full lifecycle works. Default: `feature/{slug}`. With `false`, on the present branch. */
  branch?: string | false;
  /** Passes the lifecycle's gates. */
  yes?: boolean;
  /** Replaces the setting of that name. */
  commit?: RunSettings["commit"];
  /** How many tasks may run side by side. */
  jobs?: number;
  /** How many attempts a retry makes at once. */
  tries?: number;
  /** How many small tasks may share one call. */
  batch?: number;
  /** Runs the whole plan in a worktree of its own. */
  worktree?: boolean;
  /** Starts a pipeline over, if none of its steps is left to run. */
  again?: boolean;
  /** The command that messages give for resuming this run. */
  resume?: string;
  /** Names the machine and its logins, where a plan moves between several. One's usage limit is not another's. */
  seat?: string;
  /** Messages ask for replies on the issue, and give no command that needs this clone. */
  byReply?: boolean;
  /** The caller has put the plan on its branch, and takes its commits to a pull request. */
  forPull?: boolean;
  /** The rest of its queue, from the repository root. Their ticks are guarded, and commands in messages name this plan. */
  otherPlans?: string[];
  from?: string;
  skipBlockers?: boolean;
  allowRed?: boolean;
  knownRed?: boolean;
  acceptChanges?: boolean;
  maxRetries?: number;
  maxBlockers?: number;
  maxCycles?: number;
  /** US dollars, for the plan's whole life. It holds for later runs until another is given. */
  maxCost?: number;
  /** As `maxCost`, in tokens. */
  maxTokens?: number;
  /** Replaces the setting of that name. `true` holds for later runs until `false` is given. */
  sandbox?: boolean;
  /** Ends the run as the first Ctrl-C does. */
  signal?: AbortSignal;
  /** Files that the caller writes during the run, such as its log. They count as no task's change. */
  outputFiles?: string[];
  /** Whether a file holds what the caller has printed, for one that it cannot name, as behind a pipe. */
  isOutput?(file: string): boolean;
  /** Does the `work` role in place of the configured agents. */
  worker?: Agent;
  /** Called once, before anything is spent. */
  onStart?(overview: Overview, run: { places: PlanPaths; status(): Status }): void;
  /** Called with each event, once it is in the ledger. */
  onEvent?(entry: Entry): void;
  /** Awaited for each event in turn, before the next step is decided. */
  afterEvent?(entry: Entry): Promise<void>;
  /** Called with a short line on what an agent or a check is doing now. `task` tells jobs apart. */
  onActivity?(text: string, task?: string): void;
  /** Called before each check, and again with its result. */
  onCheck?(name: string, result?: CheckResult): void;
}

/** What a run is about to do, and on what terms. */
export interface Overview {
  plan: string;
  title: string;
  tasks: { open: number; total: number };
  /** Null when HEAD is detached. */
  branch: string | null;
  /** Where the plan runs, if that is not the checkout. */
  worktree?: string;
  agents: { id: string; roles: string[]; version?: string; billing?: string }[];
  checks: { name: string; tier: Tier; run: string }[];
  terms: RunSettings;
  isSandboxed: boolean;
  /** In milliseconds. */
  timeLimits: { idle: number; attempt: number; check: number };
  /** What was found of earlier runs, and where this one continues. Empty for a first run. */
  resuming: string[];
  warnings: string[];
}
