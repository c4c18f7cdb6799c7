// What the clients of all forges and trackers share.
import { setTimeout as delay } from "node:timers/promises";
import { PawlError } from "../core/errors.ts";
import { fetchFor } from "../system/http.ts";
import { ForgeDown } from "./forge.ts";

export const RETRIES = 2;
/** A longer wait counts as an outage, so that local work can go on meanwhile. */
export const LONGEST_LIMIT_S = 90;
const REPLY_LIMIT_MS = 60_000;

/** The service understood the request, and said no. */
export class Refusal extends PawlError {
  readonly status: number;

  constructor(status: number, message: string, fix = forgeFix(status)) {
    super("waiting", message, fix);
    this.status = status;
  }
}

const forgeFix = (status: number) =>
  status === 401
    ? "Put a valid token in PAWL_FORGE_TOKEN."
    : "Check `forge` in pawl.yaml, and that the token may write to the code, issues and pull requests.";

/** A header cannot carry a token with a space or a line break in it. */
export const isWellFormedToken = (token: string): boolean => /^[!-~]+$/.test(token);

/** For `catch`: a refusal with one of these statuses is an answer, and anything else is still thrown. */
export const unless =
  (...statuses: number[]) =>
  (error: unknown): undefined => {
    if (!(error instanceof Refusal && statuses.includes(error.status))) throw error;
  };

/** Repeats a step while the service is down for it, a few times. */
export type Again = <Value>(step: () => Promise<Value>) => Promise<Value>;

export const repeating =
  (backoffMs: number): Again =>
  async (step) => {
    for (let tries = 0; ; await delay(backoffMs * ++tries)) {
      try {
        return await step();
      } catch (error) {
        if (!(error instanceof ForgeDown) || tries === RETRIES) throw error;
      }
    }
  };

/** A client may read a reply that broke off as an empty one, and an empty list of comments would mean posting again. */
export async function fetchWhole(url: string, init: RequestInit): Promise<Response> {
  const response = await fetchFor(process.env)(url, { ...init, signal: AbortSignal.timeout(REPLY_LIMIT_MS) });
  await response.clone().arrayBuffer();
  return response;
}
