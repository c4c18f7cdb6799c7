import { PawlError } from "../core/errors.ts";
import { type IssueKey, nameOf } from "../core/issue-key.ts";
import { writeCommit, writeTree } from "../workspace/objects.ts";
import { type Claimant, claimRef, findClaims, type Holder, newHolder, openLeases } from "./claim-holder.ts";
import type { RefUpdate } from "./remote.ts";

export const claimedBy = (issue: IssueKey, who: string): PawlError =>
  new PawlError(
    "locked",
    `${nameOf(issue)} is being worked on by ${who}.`,
    "If that run has died, its claim ends with its lease, and the same command takes over.",
  );

/** Mutual exclusion on an issue, by compare-and-set on a ref at origin. It lasts for a lease, unless renewed. */
export class ClaimLease {
  readonly holder: Holder;
  /** The instance whose dead or expired claim this one replaced. */
  tookOverFrom?: string;
  private readonly claimant: Claimant;
  private readonly issue: IssueKey;
  private readonly ref: string;
  private readonly loss = new AbortController();
  /** What the ref held when last seen. */
  private held: string | null = null;
  /** Our commits that may be on the ref, since a push can land while its reply is lost. */
  private readonly sent = new Set<string>();
  private queue: Promise<unknown> = Promise.resolve();
  private emptyTree?: string;

  private constructor(claimant: Claimant, issue: IssueKey) {
    this.claimant = claimant;
    this.issue = issue;
    this.ref = claimRef(issue);
    this.holder = newHolder(claimant);
  }

  static async take(claimant: Claimant, issue: IssueKey): Promise<ClaimLease> {
    const found = (await findClaims(claimant, await claimant.remote.list(claimRef(issue)), [issue])).get(issue);
    if (found?.isLive) throw claimedBy(issue, `pawl on ${found.holder?.host} (pid ${found.holder?.pid})`);
    const lease = new ClaimLease(claimant, issue);
    lease.held = found?.commit ?? null;
    lease.tookOverFrom = found?.holder?.instance;
    openLeases.add(lease.holder.nonce);
    try {
      await lease.renew();
      return lease;
    } catch (error) {
      openLeases.delete(lease.holder.nonce);
      throw lease.signal.aborted ? claimedBy(issue, "another pawl") : error;
    }
  }

  /** Aborted once the claim is lost. */
  get signal(): AbortSignal {
    return this.loss.signal;
  }

  /** The ref moves in the same atomic push as the updates, so none of them lands after a takeover. */
  push(updates: RefUpdate[]): Promise<Record<string, string>> {
    return this.serially(async () => {
      this.signal.throwIfAborted();
      const expires = Date.now() + this.claimant.timing.lease;
      const refused = await this.swap(await this.commit(expires), updates);
      if (Object.keys(refused).length === 0) this.holder.expires = expires;
      return refused;
    });
  }

  async renew(): Promise<void> {
    const [why] = Object.values(await this.push([]));
    if (why === undefined) return;
    throw new PawlError("waiting", `origin refuses ${this.ref}: ${why}`, "Let this account push to refs/pawl/*.");
  }

  /** Asks origin, and writes nothing. */
  isHeld(): Promise<boolean> {
    return this.serially(async () => this.sent.has((await this.tip()) ?? ""));
  }

  lose(why: string): void {
    openLeases.delete(this.holder.nonce);
    this.loss.abort(new PawlError("locked", `The claim on ${nameOf(this.issue)} is lost: ${why}`));
  }

  /** Removes the ref if it is still ours. If origin cannot be reached, the lease ends the claim. */
  release(): Promise<void> {
    return this.serially(async () => {
      await this.swap(null, []).catch(() => {});
      this.lose("it was released.");
    });
  }

  private async swap(to: string | null, updates: RefUpdate[]): Promise<Record<string, string>> {
    if (to) this.sent.add(to);
    for (;;) {
      const refused = await this.claimant.remote.push([{ ref: this.ref, from: this.held, to }, ...updates]);
      if (Object.keys(refused).length === 0) {
        this.held = to;
        return refused;
      }
      const tip = await this.tip();
      if (tip === this.held) return refused;
      if (tip === null || !this.sent.has(tip)) this.lose("another instance took it over.");
      this.signal.throwIfAborted();
      this.held = tip;
    }
  }

  private async tip(): Promise<string | null> {
    return (await this.claimant.remote.list(this.ref))[this.ref] ?? null;
  }

  private async commit(expires: number): Promise<string> {
    const { git } = this.claimant;
    this.emptyTree ??= await writeTree(git, {});
    const message = JSON.stringify({ ...this.holder, expires, beat: this.sent.size });
    return writeCommit(git, this.emptyTree, [], message);
  }

  private serially<Result>(action: () => Promise<Result>): Promise<Result> {
    const result = this.queue.then(action);
    this.queue = result.catch(() => {});
    return result;
  }
}
