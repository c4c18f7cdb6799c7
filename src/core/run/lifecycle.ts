import type { Permission } from "../plan.ts";
import { DRAFTS, type Drafted } from "./drafts.ts";
import type { State, Task } from "./state.ts";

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
