import type { AgentFailure } from "../agent.ts";
import { diagnoseAgent } from "../agent-failures.ts";
import type { Diagnosis } from "../failure.ts";
import type { RunSettings } from "./settings.ts";

const CALLS_PER_ROUND = 3;
const LONGEST_PAUSE_MS = 15 * 60_000;
/** So that a backoff of zero cannot make the rounds spin. */
const SHORTEST_BACKOFF_MS = 10;
/** How long other agents are preferred to one that has failed a round. */
const COOL_DOWN_MS = 5 * 60_000;
const UNKNOWN_RESET_MS = 30 * 60_000;
const MAX_LIMIT_WAITS = 12;

/** How an agent's provider is doing. An agent whose last call got through has none. */
export interface Health {
  /** Calls in a row that met an outage, or a usage limit. */
  outages: number;
  limits: number;
  /** When the outage was first met. */
  since?: number;
  /** It is not called before this. */
  readyAt: number;
  /** Until this, any other agent goes first. */
  passedOverUntil?: number;
  /** The run waits for it no more. */
  isGivenUp: boolean;
  /** The provider gave no time. */
  isGuess?: boolean;
  last: Diagnosis;
  /** The sequence number at which this became known. A call from before it has nothing to add. */
  seq?: number;
}

type Terms = Pick<RunSettings, "backoffMs" | "outageMs">;

/** What a failure of the provider means for the next call. */
export const healthAfter = (before: Health | undefined, failure: AgentFailure, terms: Terms, now: number): Health =>
  (failure.kind === "usage-limit" ? afterLimit : afterOutage)(before, failure, terms, now);

function afterLimit(before: Health | undefined, failure: AgentFailure, { backoffMs }: Terms, now: number): Health {
  const limits = (before?.limits ?? 0) + 1;
  // A reset time that has already passed must not make the loop spin.
  const readyAt = Math.max(failure.retryAt ?? now + UNKNOWN_RESET_MS, now + backoffMs * 2 ** (limits - 1));
  return {
    ...{ outages: 0, limits, readyAt, passedOverUntil: readyAt, last: diagnoseAgent(failure) },
    isGivenUp: limits > MAX_LIMIT_WAITS,
    isGuess: failure.retryAt === undefined,
  };
}

/** Rounds go on, further and further apart, and the last begins as `outageMs` runs out. */
function afterOutage(before: Health | undefined, failure: AgentFailure, terms: Terms, now: number): Health {
  const { backoffMs, outageMs = 0 } = terms;
  const { limits = 0, since = now } = before ?? {};
  const outages = (before?.outages ?? 0) + 1;
  const after = (pause: number) => Math.max(failure.retryAt ?? 0, now + pause);
  const health = { outages, limits, since, isGivenUp: false, last: diagnoseAgent(failure) };
  const inRound = outages % CALLS_PER_ROUND;
  if (inRound > 0 && !before?.isGivenUp) return { ...health, readyAt: after(backoffMs * 2 ** (inRound - 1)) };

  const left = since + outageMs - now;
  const grown = Math.max(backoffMs, SHORTEST_BACKOFF_MS) * 2 ** (outages / CALLS_PER_ROUND + 2);
  const readyAt = after(left > 0 ? Math.min(grown, Math.max(LONGEST_PAUSE_MS, backoffMs), left) : COOL_DOWN_MS);
  return { ...health, readyAt, passedOverUntil: Math.max(readyAt, now + COOL_DOWN_MS), isGivenUp: left <= 0 };
}

export const isPassedOver = (health: Health | undefined, now: number): boolean => (health?.passedOverUntil ?? 0) > now;
