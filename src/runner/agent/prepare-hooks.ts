import { writeHookContext } from "../../checks/guard/hook-context.ts";
import { isSettled } from "../../core/run/schedule.ts";
import type { Task } from "../../core/run/state.ts";
import { deadEndsIn } from "../../knowledge/scratchpad.ts";
import { taskText } from "../../prompts/plan.ts";
import { paragraphs, quoted, section } from "../../prompts/text.ts";
import { distFile } from "../../system/dist-file.ts";
import { checksFor } from "../checks/check-sources.ts";
import type { RunContext } from "../context.ts";

/** Tells the hooks about the call that is starting, and gives the command that serves them. */
export function prepareHooks(context: RunContext, task: Task): string[] | undefined {
  const { root, gitDir } = context.repository;
  const { planPaths, state, settings, managed, mask } = context;
  if (!settings.hooks) return undefined;
  const open = [...state.tasks.values()].filter((each) => !isSettled(each)).length;
  const checks = checksFor(context, { purpose: "task", tier: "final", tasks: [task.id], since: state.files.tree });
  writeHookContext(gitDir, {
    root,
    planPath: planPaths.planPath,
    protectedPaths: [
      planPaths.plan,
      planPaths.settings,
      planPaths.progress,
      planPaths.lock,
      planPaths.planPath,
      "pawl.yaml",
    ],
    checks: checks.map((check) => ({ ...check, run: mask(check.run), fix: check.fix && mask(check.fix) })),
    rules: context.rules.definitions,
    standing: mask(
      paragraphs(
        `pawl is running ${planPaths.planPath}, in which ${open} of ${state.tasks.size} tasks are open.`,
        section("Your task", taskText(task, managed.task(task.id))),
        section("Dead ends, not to be repeated", quoted(deadEndsIn(managed.scratchpad))),
      ),
    ),
  });
  return [process.execPath, distFile("hook.js")];
}
