import { currentAttempt, isReadyToLand } from "../attempt.ts";
import { isConfirmedRed } from "../check-policy.ts";
import { excuse } from "../known-failures.ts";
import type { State } from "../state.ts";
import type { Handlers } from "./handlers.ts";
import { takeBrief } from "./lifecycle.ts";
import { invalidateGates } from "./transitions.ts";

export const runEvents: Handlers = {
  "run-started"(state, { path, terms, checks, onlyInCi = [], settings, own, brief }) {
    countCrash(state);
    if (brief) takeBrief(state, brief);
    if (terms.seat !== state.run.settings.seat) state.agents.clear();
    state.run = { settings: terms, ended: false, leftBehind: new Set() };
    state.plan.path = path;
    state.plan.settings = settings;
    state.files.own = own;

    const known = new Set(state.checks.list.map(({ run }) => run));
    if (checks.some(({ run }) => !known.has(run))) {
      state.checks.baseline = { tier: "final" };
      invalidateGates(state);
    }
    state.checks.list = checks;
    state.checks.onlyInCi = onlyInCi;
    if (terms.allowRed) excuse(state, state.checks.broken);

    // A person may have mended the environment, so what was red is run again.
    if (state.checks.baseline) state.checks.baseline.red = undefined;
    if (isConfirmedRed(state.gate)) state.gate.red = undefined;
    const attempt = currentAttempt(state);
    if (attempt?.outcome?.failed) attempt.outcome = undefined;
    // What `setup` left running ended with the last run.
    if (terms.teardown) state.checks.setUp = undefined;
    for (const [agent, health] of state.agents) {
      if (health.last.kind === "usage-limit") Object.assign(health, { limits: 1, isGivenUp: false });
      else state.agents.delete(agent);
    }
  },

  concluded(state, { conclusion }) {
    state.run.conclusion = conclusion;
    if (conclusion.verdict === "BLOCKED" && !state.gate.blocked) state.gate.hasEndedBlocked = true;
  },

  "run-ended"(state) {
    state.run.ended = true;
  },
};

/** Crashes are counted against whatever was spending money, because each one can lose a call. */
function countCrash(state: State): void {
  const owner = state.active ?? state.tasks.get(state.conversation?.task ?? "") ?? (state.conversation && state.gate);
  const jobs = [...state.tasks.values()].filter(
    (task) => task !== owner && (task.attempt || task.tries) && !isReadyToLand(task),
  );
  for (const each of owner ? [owner, ...jobs] : jobs) each.crashes = state.run.ended ? 0 : each.crashes + 1;
}
