import { onlyInCi } from "../../checks/ci/compare.ts";
import { PawlError } from "../../core/errors.ts";
import type { EventOf } from "../../core/run/events.ts";
import { shellWord } from "../../core/run/retry-strategy.ts";
import { isPipeline } from "../../plan/document.ts";
import { limitsOf } from "../../settings/resolve.ts";
import { digest } from "../files/pins.ts";
import { briefOf } from "./feature.ts";
import type { Inputs } from "./inputs.ts";
import { sandboxFlag } from "./open-sandbox.ts";
import type { WorkOptions } from "./options.ts";
import type { ResolvedAgents } from "./resolve-agents.ts";

const LIFECYCLE_RETRIES = 3;

/** The event that opens a run, with the settings and flags that it goes by. */
export function runStarted(inputs: Inputs, { roles }: ResolvedAgents, options: WorkOptions): EventOf<"run-started"> {
  const { planPaths, settings, settingsText, state, mask, own } = inputs;
  const { planPath, address } = planPaths;
  const limits = limitsOf(settings);
  const brief = briefOf(inputs, options);
  const usualRetries = brief || state.lifecycle ? LIFECYCLE_RETRIES : limits.retries;
  return {
    type: "run-started",
    path: planPath,
    terms: {
      agents: roles,
      retries: options.maxRetries ?? settings.limits?.retries ?? usualRetries,
      blockers: options.maxBlockers ?? limits.blockers,
      cycles: options.maxCycles ?? limits.cycles,
      backoffMs: limits.backoff,
      outageMs: limits.outage,
      // Forgetting the flag at a restart must not lift the cap.
      maxCost: options.maxCost ?? state.run.settings.maxCost,
      maxTokens: options.maxTokens ?? state.run.settings.maxTokens,
      sandbox: sandboxFlag(state, options.sandbox),
      review: settings.review,
      commit: settings.commit,
      proof: settings.proof,
      setup: settings.setup && mask(settings.setup),
      teardown: settings.teardown && mask(settings.teardown),
      from: options.from,
      allowRed: options.allowRed ?? false,
      knownRed: options.knownRed || settings.knownRed,
      skipBlockers: options.skipBlockers ?? false,
      yes: options.yes,
      jobs: options.jobs,
      tries: options.tries,
      batch: options.batch,
      again: options.again,
      slug: options.slug ?? state.run.settings.slug ?? (options.otherPlans ? planPaths.address : undefined),
      byReply: options.byReply,
      forPull: options.forPull,
      flags: flagsToRepeat(options),
      seat: options.seat ?? state.run.settings.seat,
      resume:
        options.resume ??
        state.run.settings.resume ??
        (address === planPath ? undefined : `pawl work ${shellWord(address)}`),
    },
    checks: inputs.checks.map((check) => ({ ...check, run: mask(check.run), fix: check.fix && mask(check.fix) })),
    onlyInCi: isPipeline(planPath) ? undefined : onlyInCi(planPaths.root, inputs.checks, mask),
    settings: settingsText === undefined ? null : digest(settingsText),
    own,
    brief,
  };
}

/** They last for one run, so a resume command without them would do other than the person asked. */
function flagsToRepeat({
  maxRetries,
  maxBlockers,
  maxCycles,
  tries,
  knownRed,
  forPull,
}: WorkOptions): string | undefined {
  const given = Object.entries({ retries: maxRetries, blockers: maxBlockers, cycles: maxCycles });
  const limits = given.flatMap(([name, value]) => (value === undefined ? [] : `--max-${name} ${value}`));
  const others = [tries && `--tries ${tries}`, knownRed && "--known-red", forPull && "--pr"];
  return [...limits, ...others].filter(Boolean).join(" ") || undefined;
}

/** A malformed limit must never read as no limit. */
export function assertLimits({
  maxRetries,
  maxBlockers,
  maxCycles,
  maxCost,
  maxTokens,
  jobs,
  tries,
  batch,
}: WorkOptions): void {
  const counts = [
    ["--max-retries", maxRetries, 0],
    ["--max-blockers", maxBlockers, 1],
    ["--max-cycles", maxCycles, 0],
    ["--max-tokens", maxTokens, 1, 5_000_000],
    ["--jobs", jobs, 1],
    ["--tries", tries, 1],
    ["--batch", batch, 1],
  ] as const;
  for (const [flag, value, least, example = 3] of counts) {
    if (value === undefined || (Number.isSafeInteger(value) && value >= least)) continue;
    throw new PawlError("usage", `${flag} takes a whole number, ${least} or more.`, `For example: ${flag} ${example}`);
  }
  if (maxCost !== undefined && !(Number.isFinite(maxCost) && maxCost > 0)) {
    throw new PawlError("usage", "--max-cost takes US dollars, above zero.", "For example: --max-cost 12.50");
  }
}
