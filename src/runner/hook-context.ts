import { join } from "node:path";
import { writeHookContext } from "../checks/guard/hook-context.ts";
import { isSettled } from "../core/schedule.ts";
import type { Task } from "../core/state.ts";
import { deadEndsIn } from "../knowledge/scratchpad.ts";
import { distFile } from "../process/dist-file.ts";
import { taskText } from "../prompts/plan.ts";
import { paragraphs, quoted, section } from "../prompts/text.ts";
import { judgesOf } from "./judges.ts";
import type { Session } from "./session.ts";

/** Tells the hooks about the call that is starting, and gives the command that serves them. */
export function prepareHooks(session: Session, task: Task): string[] | undefined {
  const { places, state, settings, own, mask } = session;
  if (!settings.hooks) return undefined;
  const { gitDir } = places.repository;
  const open = [...state.tasks.values()].filter((each) => !isSettled(each)).length;
  const checks = judgesOf(session, { purpose: "task", tier: "final", tasks: [task.id], since: state.files.tree });
  writeHookContext(gitDir, {
    root: places.root,
    planPath: places.plan,
    protectedPaths: [places.plan, places.settings, places.progress, join(gitDir, "pawl")],
    checks: checks.map((check) => ({ ...check, run: mask(check.run), fix: check.fix && mask(check.fix) })),
    rulePaths: settings.rules ?? [],
    standing: mask(
      paragraphs(
        `pawl is running ${places.planPath}, in which ${open} of ${state.tasks.size} tasks are open.`,
        section("Your task", taskText(task, own.task(task.id))),
        section("Dead ends, not to be repeated", quoted(deadEndsIn(own.scratchpad))),
      ),
    ),
  });
  return [process.execPath, distFile("hook.js")];
}
