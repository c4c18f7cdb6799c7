import { onlyInCi } from "../../checks/ci/compare.ts";
import type { Check } from "../../core/checks.ts";
import type { CheckRequest } from "../../core/run/events.ts";
import { type CheckSources, newChecks, selectChecks } from "../../core/run/select-checks.ts";
import { affectsDetection, detectChecks } from "../../profiles/detect.ts";
import { detectsChecks, limitsOf } from "../../settings/resolve.ts";
import type { RunContext } from "../context.ts";

/** The checks that a request stands for, with their commands unmasked. */
export const checksFor = (context: RunContext, request: CheckRequest): Check[] =>
  selectChecks(context.state, sourcesOf(context), request);

function sourcesOf({ checks, settings, managed, mask, routeOf }: RunContext): CheckSources {
  const { validation, acceptance } = managed.document.plan;
  return {
    checks,
    quickMs: limitsOf(settings).quick,
    setup: settings.setup,
    teardown: settings.teardown,
    serve: settings.serve ?? undefined,
    validation: validation.map((run) => ({ name: mask(run), tier: "task", run })),
    acceptance: acceptance.flatMap(({ command }) => command ?? []),
    task: (id) => managed.task(id),
    route(id) {
      const task = managed.task(id);
      return task && routeOf(task);
    },
  };
}

/** A project may come into being, or gain a tool, during the run. Checks join, and never leave. */
export async function joinNewChecks(context: RunContext, changed: string[]): Promise<void> {
  if (!detectsChecks(context.settings) || !changed.some(affectsDetection)) return;
  const checks = newChecks(context.checks, await detectChecks(context.repository.root, context.env));
  if (checks.length === 0) return;
  context.checks.push(...checks);
  context.record({
    type: "checks-joined",
    checks,
    onlyInCi: onlyInCi(context.repository.root, context.checks, context.mask),
  });
}
