/** What a plan file says, whatever its dialect. */
export interface Plan {
  dialect: string;
  title: string;
  /** The prose outside the tasks, which every agent is shown. */
  context: string;
  /** Whether the file has a status of its own that pawl can update. */
  hasStatus: boolean;
  /** Empty when the plan has no phases. */
  phases: PlanPhase[];
  /** In file order. */
  tasks: PlanTask[];
  acceptance: Acceptance[];
  /** Commands that the plan wants run after every task. */
  validation: string[];
  branch?: string;
  warnings: { line: number; message: string }[];
}

export interface PlanPhase {
  /** Unique in the plan, and stable when other phases are added. */
  id: string;
  /** The heading as people read it, without its status: "Phase 1: Storage". */
  title: string;
  /** The prose between the heading and the tasks. */
  context: string;
  hasStatus: boolean;
}

export type Mark = "open" | "done" | "skipped" | "blocked";
export type Permission = "tests" | "checks";

export interface PlanTask {
  /** The plan's own label, else `T<position>`. A repeated label gets `#2`. */
  id: string;
  /** One line, without the mark, id and tags. */
  title: string;
  body: string;
  line: number;
  /** Set on every task of a plan that has phases. */
  phase?: string;
  mark: Mark;
  optional: boolean;
  /** The plan gives this step to a person. */
  human: boolean;
  tags: string[];
  /** Tasks with the same value may run side by side. */
  parallel?: string;
  /** Ids of tasks in this plan, with no cycle. */
  depends: string[];
  /** The plan says what it depends on, even if that is nothing. */
  dependsStated?: boolean;
  /** Tasks are worked from the lowest number up, and those with none last. */
  priority?: number;
  files: string[];
  /** Shell commands, and `Page:` lines. */
  verify: string[];
  /** The `Verify:` lines that hold no command, and so are never run. */
  proseVerify?: string[];
  allow: Permission[];
  /** Set when the task is nothing but this command to run. */
  command?: string;
  /** For a pipeline's step: the files that it must produce, from the root. */
  artifacts?: string[];
}

/** Starts a command that needs bash. */
export const BASH_LINE = "#!/usr/bin/env bash";

/** An open box that is a condition on the whole plan, and not a task. */
export interface Acceptance {
  text: string;
  line: number;
  command?: string;
}

export type PlanStatus = "PENDING" | "IN_PROGRESS" | "COMPLETED";

/** Applying an edit twice gives the same file as applying it once. */
export type PlanEdit =
  | { kind: "tick"; task: string; note?: string }
  /** `note` is the one that pawl wrote with the tick; it goes too. */
  | { kind: "untick"; task: string; note?: string }
  /** The status of a phase, or with no `phase`, of the file. Only one that exists is updated. */
  | { kind: "status"; phase?: string; status: PlanStatus }
  /** New open tasks that follow the task `after`, in its phase. */
  | { kind: "add"; after: string; tasks: NewTask[] };

export interface NewTask {
  id: string;
  title: string;
}
