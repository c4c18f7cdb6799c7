import { createHash, randomBytes, randomUUID } from "node:crypto";
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import * as z from "zod";
import { type IssueKey, keyOf } from "../core/issue-key.ts";
import { thisPlace } from "../system/holder.ts";
import { identify, isAlive } from "../system/process-table.ts";
import type { Git } from "../workspace/git.ts";
import { readMessage } from "../workspace/objects.ts";
import type { Repository } from "../workspace/repository.ts";
import type { Refs, Remote } from "./remote.ts";

/** A clone, as far as claims need it. `lease` is in milliseconds. */
export interface Claimant {
  remote: Remote;
  git: Git;
  repository: Repository;
  timing: { lease: number };
}

/** The message of the commit on a claim's ref. */
const HOLDER = z.object({
  /** Names the clone. */
  instance: z.string(),
  host: z.string(),
  /** Names the boot and the container, within which a pid means something. */
  system: z.string(),
  pid: z.number(),
  started: z.number(),
  /** Names one lease. It also makes each claim a new commit: git lets anyone "push" what a ref already holds. */
  nonce: z.string(),
  expires: z.number(),
});

export type Holder = z.infer<typeof HOLDER>;

export interface FoundClaim {
  commit: string;
  /** Missing if the ref holds something else than a claim. */
  holder?: Holder;
  isLive: boolean;
  isThisClone: boolean;
}

const PREFIX = "refs/pawl/claims/";

export const claimRef = (issue: IssueKey): string => PREFIX + issue;

/** The leases that this process has open. One that it could not release must not keep it out. */
export const openLeases = new Set<string>();

export function newHolder({ repository, timing }: Claimant): Holder {
  return { ...whoAmI(repository), ...identify(process.pid), nonce: randomUUID(), expires: Date.now() + timing.lease };
}

function whoAmI(repository: Repository): Pick<Holder, "instance" | "host" | "system"> {
  const { boot, namespace } = thisPlace(repository.commonDir);
  const system = createHash("sha256").update(`${boot} ${namespace}`).digest("hex").slice(0, 16);
  return { instance: instanceId(repository), host: hostname(), system };
}

/** Names the clone. */
export function instanceId({ commonDir }: Repository): string {
  const folder = join(commonDir, "pawl");
  const path = join(folder, "instance");
  if (!existsSync(path)) {
    const id = randomBytes(5).toString("hex");
    const draft = `${path}.${id}`;
    mkdirSync(folder, { recursive: true });
    writeFileSync(draft, id, { flush: true });
    try {
      linkSync(draft, path);
    } catch (error) {
      if (!existsSync(path)) throw error;
    } finally {
      rmSync(draft);
    }
  }
  return readFileSync(path, "utf8");
}

/** The claims on these issues, among the refs that origin has listed. */
export async function findClaims(
  claimant: Claimant,
  listed: Refs,
  issues: IssueKey[],
): Promise<Map<IssueKey, FoundClaim>> {
  const claims = new Map<IssueKey, FoundClaim>();
  const me = whoAmI(claimant.repository);
  for (const [ref, commit] of Object.entries(await claimant.remote.download(listed, ...issues.map(claimRef)))) {
    const holder = holderIn(await readMessage(claimant.git, commit));
    const isLive = holder !== undefined && holder.expires > Date.now() && !isKnownDead(holder, me);
    claims.set(keyOf(ref.slice(PREFIX.length)), {
      commit,
      holder,
      isLive,
      isThisClone: holder?.instance === me.instance,
    });
  }
  return claims;
}

function holderIn(message: string): Holder | undefined {
  try {
    return HOLDER.parse(JSON.parse(message));
  } catch {
    return undefined;
  }
}

/** A wrong yes is safe, as the old holder can no longer push. It only spares the wait for a lease after a crash. */
function isKnownDead(holder: Holder, me: Pick<Holder, "instance" | "system">): boolean {
  if (holder.system !== me.system) return holder.instance === me.instance;
  return !isAlive(holder) || (holder.pid === process.pid && !openLeases.has(holder.nonce));
}
