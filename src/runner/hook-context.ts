import { writeHookContext } from "../checks/guard/hook-context.ts";
import { isSettled } from "../core/schedule.ts";
import type { Task } from "../core/state.ts";
import { deadEndsIn } from "../knowledge/scratchpad.ts";
import { distFile } from "../process/dist-file.ts";
import { taskText } from "../prompts/plan.ts";
import { paragraphs, quoted, section } from "../prompts/text.ts";
import type { Repository } from "../workspace/repository.ts";
import { judgesOf } from "./judges.ts";
import type { Session } from "./session.ts";

/** Tells the hooks about the call that is starting, and gives the command that serves them. */
export function prepareHooks(session: Session, task: Task, { root, gitDir }: Repository): string[] | undefined {
  const { places, state, settings, own, mask } = session;
  if (!settings.hooks) return undefined;
  const open = [...state.tasks.values()].filter((each) => !isSettled(each)).length;
  const checks = judgesOf(session, { purpose: "task", tier: "final", tasks: [task.id], since: state.files.tree });
  writeHookContext(gitDir, {
    root,
    planPath: places.planPath,
    protectedPaths: [places.plan, places.settings, places.progress, places.lock, places.planPath, "pawl.yaml"],
    checks: checks.map((check) => ({ ...check, run: mask(check.run), fix: check.fix && mask(check.fix) })),
    rules: session.rules.definitions,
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
