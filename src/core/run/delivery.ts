// A plan that runs with `--pr` is not finished until its pull request has passed.
import type { Ending } from "./events.ts";
import type { Status } from "./status.ts";

/** How the last command with `--pr` ended. */
export interface DeliveryEnding {
  verdict: Ending;
  reason: string;
  hints: string[];
  /** The pull request on which a person's act lets the plan go on. */
  awaitsPull?: number;
}

/** What a clone remembers of a plan's way to a pull request. This is a stored format. */
export interface Delivery {
  branch: string;
  base: string;
  /** The tip of the branch when pawl last pushed it, and how many commits the plan had made by then. */
  pushed?: { head: string; commits: number };
  /** The last commit that passed the checks, the review and CI. */
  verified?: string;
  url?: string;
  /** Missing while a command runs, and after it was killed. */
  ending?: DeliveryEnding;
}

/** The plan's own verdict stands until it is complete. From then on, that of its pull request does. `head` is a ref. */
export function withDelivery(status: Status, { branch, base, url, ending }: Delivery, head?: string): Status {
  const shown = { ...status, delivery: { branch, base, url } };
  if (status.verdict !== "COMPLETED") {
    const hint = `This is the plan as the present branch has it. Its work and its ticks are on ${branch}.`;
    return head && head !== `refs/heads/${branch}` ? { ...shown, hints: [...status.hints, hint] } : shown;
  }
  if (ending) return withEnding(shown, ending);
  const reason = "The plan is done, and its pull request has not passed yet.";
  return { ...shown, verdict: status.reserved ? "RUNNING" : "INTERRUPTED", reason };
}

/** What a complete plan says of itself is kept, since it may be that nothing was checked. */
export function withEnding(status: Status, { verdict, reason, hints }: DeliveryEnding): Status {
  const own = verdict === "COMPLETED" && status.verdict === "COMPLETED" ? status.reason : undefined;
  return { ...status, verdict, hints, reason: own ? `${own} ${reason}` : reason };
}
