import type { Agent } from "../agents/agent.ts";
import type { CodeRules } from "../checks/rules/apply-rules.ts";
import type { CheckExecution } from "../checks/run-check.ts";
import type { Position, Tree } from "../core/changes.ts";
import type { Check, CheckResult } from "../core/checks.ts";
import type { PlanTask } from "../core/plan.ts";
import type { Event, Intent, Result } from "../core/run/events.ts";
import type { State, TaskJob } from "../core/run/state.ts";
import type { Route } from "../profiles/routes/route-types.ts";
import type { Settings } from "../settings/schema.ts";
import type { Mask } from "../system/secrets.ts";
import type { Environment, Supervisor } from "../system/supervisor-types.ts";
import type { Repository } from "../workspace/repository.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { ManagedFiles } from "./files/managed-files.ts";
import type { PlanPaths } from "./start/plan-paths.ts";

/** Where agents and checks run: the checkout, or a job's worktree. */
export interface WorkingTree {
  readonly repository: Repository;
  readonly workspace: Workspace;
  readonly managed: ManagedFiles;
  /** Set in a worktree. */
  readonly job?: TaskJob;
  /** The ref that keeps its snapshots. */
  readonly snapshotRef: string;
  /** Its files and git's position there, as the ledger last had them. */
  recorded(): { tree: Tree; position?: Position };
}

/** All that the effects of one run act through. A job has a copy, with its own working tree. */
export interface RunContext extends WorkingTree {
  readonly planPaths: PlanPaths;
  /** The rest of its queue. */
  readonly otherPlans: PlanPaths[];
  /** The user's environment, less the forge token. */
  readonly env: Environment;
  readonly mask: Mask;
  readonly settings: Settings;
  readonly state: State;
  readonly supervisor: Supervisor;
  readonly agents: ReadonlyMap<string, Agent>;
  /** As in the state, but with any secrets in their commands unmasked. */
  readonly checks: Check[];
  readonly rules: CodeRules;
  /** The safe fixes that have had their one try. */
  readonly remedies: Set<string>;
  /** The checks that have passed since an agent last worked, or the run last waited. */
  readonly passes: Map<string, CheckExecution>;
  /** The worktrees that this run has set up, by slot. */
  readonly jobWorktrees: Map<number, JobWorktree>;
  readonly signal: AbortSignal;
  /** Where Tidewave would be, once that has been looked up. */
  tidewaveUrl?: string | false;
  /** Tidewave's error log as it stood when the attempt's first call began. */
  logMark?: string[];
  /** The task's specialist, with the id of its own agent if it has one. */
  routeOf(task: PlanTask): (Route & { agentId?: string }) | undefined;
  record(event: Event): void;
  /** Lets the caller act on the events that were recorded since the last time. */
  announce(): Promise<void>;
  showActivity(text: string, task?: string): void;
  showCheck(name: string, result?: CheckResult): void;
}

export type Open<Type extends Intent["type"]> = Extract<Intent, { type: Type }> & { seq: number };

/** Performs one kind of intent. */
export type Effect<Type extends Intent["type"]> = (context: RunContext, intent: Open<Type>) => Promise<Result>;

/** A worktree in which one job at a time works. It is used again, so that what `setup` built is too. */
export interface JobWorktree {
  slot: number;
  repository: Repository;
  workspace: Workspace;
  isSetUp: boolean;
}
