// What the clients of Linear and Jira share: the token, and what a failed request means.
import { setTimeout as delay } from "node:timers/promises";
import { PawlError } from "../core/errors.ts";
import type { TrackerSettings } from "../settings/tracker.ts";
import type { Environment } from "../system/supervisor-types.ts";
import { ForgeDown } from "./forge.ts";
import { fetchWhole, isWellFormedToken, LONGEST_LIMIT_S, Refusal } from "./http.ts";

export interface TrackerAccess {
  settings: TrackerSettings;
  env: Environment;
  backoffMs: number;
}

export type TrackerClient = ReturnType<typeof trackerClient>;

/** `tokenFix` says what belongs in PAWL_TRACKER_TOKEN. It is read at the first request, since some commands make none. */
export function trackerClient(name: string, tokenFix: string, { env }: TrackerAccess) {
  const down = (cause: string) => new ForgeDown(cause.slice(0, 300), name);
  return {
    down,
    token(): string {
      const token = env.PAWL_TRACKER_TOKEN?.trim() ?? "";
      if (isWellFormedToken(token)) return token;
      const cause = token
        ? "PAWL_TRACKER_TOKEN has spaces or other stray characters in it."
        : `There is no token for ${name}.`;
      throw new PawlError("waiting", cause, tokenFix);
    },
    async fetch(url: string, init: RequestInit): Promise<Response> {
      const response = await fetchWhole(url, init).catch((error) => {
        throw error instanceof PawlError ? error : down(error.cause?.message ?? error.message);
      });
      if (response.status >= 500) throw down(`HTTP ${response.status}`);
      return response;
    },
    /** Waits out a short rate limit, so that the next try may pass. */
    async limited(seconds: number): Promise<never> {
      if (seconds <= LONGEST_LIMIT_S) await delay(Math.max(0, seconds) * 1000);
      throw down("the token has reached its rate limit.");
    },
    refusal(status: number, said: string): Refusal {
      const fix = "Check `tracker` in pawl.yaml, and that the token may read, comment on and edit the issue.";
      return new Refusal(status, `${name} answered ${status}: ${said.slice(0, 300)}`, status === 401 ? tokenFix : fix);
    },
  };
}

/** Nothing if the settings leave it to the tracker. */
export const isMaintainer = ({ maintainers }: TrackerSettings, ...names: (string | undefined)[]): boolean | undefined =>
  maintainers?.some((maintainer) => names.some((name) => name?.toLowerCase() === maintainer.toLowerCase()));
