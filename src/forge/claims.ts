import { IN_PROGRESS } from "../core/epic/labels.ts";
import type { IssueKey } from "../core/issue-key.ts";
import type { Claimant } from "./claim-holder.ts";
import { ClaimLease, claimedBy } from "./claim-lease.ts";
import { markerTime, putMarker, readMarker } from "./markers.ts";
import type { RefUpdate } from "./remote.ts";
import type { Threads } from "./threads.ts";

export interface Claim {
  /** Aborted once the claim is lost, or its lease has run out. */
  readonly signal: AbortSignal;
  /** The instance whose dead or expired claim this one replaced. */
  readonly tookOverFrom?: string;
  /** `Remote.push`, in one atomic step with proof that the claim is still held. Throws if it is not. */
  push(updates: RefUpdate[]): Promise<Record<string, string>>;
  /** Throws unless the claim is still held. For use just before a write that cannot be part of a push. */
  renew(): Promise<void>;
  /** Never throws. */
  release(reason?: string): Promise<void>;
}

const RENEWALS_PER_LEASE = 5;
/** The lease comment is only a mirror, and edits count against GitHub's limits. So it is written for several leases. */
export const LEASES_PER_MIRROR = 3;

/** On a tracker that maverick cannot read, the markers would only be noise. */
const isKnownToMaverick = (issue: IssueKey) => typeof issue === "number";

/** Takes an issue. The ref is the claim, and the label and markers mirror it for people and for maverick. */
export async function takeClaim(claimant: Claimant & { tracker: Threads<IssueKey> }, issue: IssueKey): Promise<Claim> {
  const { tracker } = claimant;
  const rival = await maverickOn(tracker, issue);
  if (rival) throw claimedBy(issue, `maverick (instance ${rival})`);
  const lease = await ClaimLease.take(claimant, issue);
  const { holder, tookOverFrom } = lease;
  const signed = { instance_id: holder.instance, nonce: holder.nonce };
  const leaseMs = claimant.timing.lease;
  const mirror: typeof putMarker = isKnownToMaverick(issue) ? putMarker : async () => {};
  let mirrorDue = Number.POSITIVE_INFINITY;
  async function putLease(): Promise<void> {
    const due = Date.now() + LEASES_PER_MIRROR * leaseMs;
    const times = { heartbeat_at: markerTime(Date.now()), expires_at: markerTime(due + leaseMs) };
    await mirror(tracker, issue, "lease", { ...signed, ...times });
    mirrorDue = due;
  }

  const stopRenewing = keepAlive(lease, leaseMs, async () => {
    if (Date.now() < mirrorDue) return;
    const rival = await maverickOn(tracker, issue);
    if (rival) lease.lose(`maverick (instance ${rival}) took it over.`);
    else await putLease();
  });
  async function release(reason = "complete"): Promise<void> {
    await stopRenewing();
    try {
      // The label and the lease of a claim that was taken over are its new holder's.
      if ((await lease.isHeld()) && !(await maverickOn(tracker, issue))) {
        await mirror(tracker, issue, "lease", { ...signed, released_at: markerTime(Date.now()), reason });
        await tracker.removeLabel(issue, IN_PROGRESS);
      }
      await lease.release();
    } catch {
      // The ref stays, so that whoever takes it next clears the label.
      lease.lose("it was given up.");
    }
  }

  try {
    await tracker.addLabel(issue, IN_PROGRESS);
    await mirror(tracker, issue, "claim", {
      instance_id: holder.instance,
      host: holder.host,
      scope: [String(issue)],
      claimed_at: markerTime(Date.now()),
      takeover_of: tookOverFrom,
    });
    await putLease();
  } catch (error) {
    await release("abort");
    throw error;
  }
  const { signal } = lease;
  return { signal, tookOverFrom, release, push: (updates) => lease.push(updates), renew: () => lease.renew() };
}

/** The maverick instance with a live lease on an issue. pawl's own leases carry a nonce, and only their ref counts. */
export async function maverickOn(tracker: Threads<IssueKey>, issue: IssueKey): Promise<string | undefined> {
  if (!isKnownToMaverick(issue)) return undefined;
  const lease = readMarker(await tracker.comments(issue), "lease", issue);
  const isLive = lease && !lease.nonce && Date.parse(lease.expires_at ?? "") > Date.now();
  return isLive ? lease.instance_id : undefined;
}

/** Renews a lease until the function that it gives is called. It goes by the wall clock, which counts a laptop's sleep. */
export function keepAlive(lease: ClaimLease, leaseMs: number, afterRenewal = async () => {}): () => Promise<void> {
  const period = leaseMs / RENEWALS_PER_LEASE;
  let due = Date.now() + period;
  let renewal: Promise<void> | undefined;
  let overdueSince: number | undefined;
  const lapse = () => lease.lose("its lease ran out while origin could not be reached.");

  const timer = setInterval(
    () => {
      if (lease.signal.aborted) return clearInterval(timer);
      const now = Date.now();
      // After a sleep, one renewal may yet show that nobody took over. It cannot hang for ever.
      overdueSince = now > lease.holder.expires ? (overdueSince ?? now) : undefined;
      if (overdueSince && now > overdueSince + leaseMs) return lapse();
      if (renewal || now < due) return;
      due = now + period;
      renewal = lease
        .renew()
        .then(afterRenewal, () => (now > lease.holder.expires ? lapse() : undefined))
        .catch(() => {})
        .finally(() => {
          renewal = undefined;
        });
    },
    Math.min(period, 1000),
  ).unref();
  return async () => {
    clearInterval(timer);
    await renewal;
  };
}
