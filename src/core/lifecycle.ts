import type { Permission } from "./plan.ts";
import type { Finding } from "./replies.ts";
import type { State, Task } from "./state.ts";

/** What `pawl full` was asked for. */
export interface Brief {
  /** Missing when it was given a plan, which it then neither discovers nor plans. */
  feature?: string;
  branch?: string;
}

/** The two drafts that a person must approve, by the role that writes each. */
export type Drafted = "discover" | "plan";

/** What a read-only role wrote, and pawl saves. */
export type Paper =
  | { kind: "discover"; text: string; size: Size }
  | { kind: "plan"; text: string }
  | { kind: "solution"; text: string; path: string }
  | { kind: "review"; findings: Finding[] };

export interface Size {
  complexity: string;
  depth: string;
}

export interface Draft {
  state: "due" | "waiting" | "approved";
  /** False where a person wrote the plan. */
  isAgents: boolean;
  /** What a person said on sending it back, oldest first. */
  comments: string[];
}

export interface Lifecycle extends Brief {
  discover: Draft;
  plan: Draft;
  size?: Size;
  /** A paper that is in the ledger and not yet in its file. */
  unsaved?: Paper;
  /** The `Allow:` lines that the planner wrote, by task, until a person approves them. */
  unapproved: Map<string, Permission[]>;
  /** The final gate's checks have passed since the last review. */
  reviewOwed: boolean;
  lesson?: { path: string } | { skipped: string };
}

export const DRAFTS: readonly Drafted[] = ["discover", "plan"];

/** The first draft that is not yet approved. Until there is none, no command of the plan may run. */
export const openDraft = ({ lifecycle }: State): Drafted | undefined =>
  lifecycle && DRAFTS.find((draft) => lifecycle[draft].state !== "approved");

export function waitingDraft(state: State): Drafted | undefined {
  const draft = openDraft(state);
  return draft && state.lifecycle?.[draft].state === "waiting" ? draft : undefined;
}

/** An `Allow:` counts only if a person wrote or approved it. */
export const permits = ({ lifecycle }: State, task: Task, permission: Permission): boolean =>
  task.allow.includes(permission) && !lifecycle?.unapproved.get(task.id)?.includes(permission);

/** What a gate shows. For the plan, that is every command that approval lets pawl run, and every permission. */
export function gateLines({ lifecycle, tasks, plan }: State, draft: Drafted): string[] {
  if (draft === "discover") return [`Complexity: ${lifecycle?.size?.complexity}`, `Depth: ${lifecycle?.size?.depth}`];
  return [
    ...[...tasks.values()].flatMap(({ id, title, command, verify, allow }) => [
      `${id} ${title}`,
      ...(command ? [`  Runs: ${command}`] : []),
      ...verify.map((run) => `  Verify: ${run}`),
      ...(allow.length > 0 ? [`  Allow: ${allow.join(", ")}`] : []),
    ]),
    ...(plan.commands ?? []).map((run) => `Also runs: ${run}`),
  ];
}
