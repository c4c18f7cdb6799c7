import { expect, test } from "vitest";
import { claimRef } from "../../src/forge/claim-holder.ts";
import { ClaimLease } from "../../src/forge/claim-lease.ts";
import { ForgeDown } from "../../src/forge/forge.ts";
import { openRemote } from "../../src/forge/remote.ts";
import { findRepository, gitOf } from "../../src/workspace/repository.ts";
import { IS_FULL } from "../forge/forges.ts";
import { cleanEnv, gitRepo, scratch } from "../support/scratch.ts";

/** Clones of one bare repository. Each push is a git process of its own, so races between them are real. */
async function clones(count) {
  const env = cleanEnv();
  const bare = scratch();
  const made = Array.from({ length: count }, (_, index) => gitRepo({ "a.txt": `clone ${index}` }, env));
  made[0].git("init", "--bare", bare);
  const claimants = made.map(async ({ root, git: run }) => {
    run("remote", "add", "origin", bare);
    const repository = await findRepository(root, env);
    const git = gitOf(repository, env);
    return {
      git,
      repository,
      remote: openRemote(git, String),
      timing: { lease: 3_600_000 },
      head: run("rev-parse", "HEAD"),
    };
  });
  return { claimants: await Promise.all(claimants), origin: (...args) => made[0].git("--git-dir", bare, ...args) };
}

const expired = (claimant) => ({ ...claimant, timing: { lease: -1 } });
const branch = (claimant) => [{ ref: "refs/heads/story", to: claimant.head }];

const ROUNDS = IS_FULL ? 100 : 10;

test(`eight instances racing for one story give one winner, in each of ${ROUNDS} rounds`, async () => {
  const { claimants, origin } = await clones(8);
  for (let round = 0; round < ROUNDS; round++) {
    // No push starts until all eight have seen the story free, so only the compare-and-set can part them.
    let arrived = 0;
    let open;
    const gate = new Promise((resolve) => {
      open = resolve;
    });
    const racing = claimants.map(({ remote, ...claimant }) => {
      const push = async (updates) => {
        if (++arrived === claimants.length) open();
        await gate;
        return remote.push(updates);
      };
      return ClaimLease.take({ ...claimant, remote: { ...remote, push } }, 5);
    });
    const results = await Promise.allSettled(racing);
    const winners = results.flatMap(({ value }) => value ?? []);
    expect(results.flatMap(({ reason }) => reason?.kind ?? [])).toEqual(Array(7).fill("locked"));
    expect(origin("cat-file", "-p", claimRef(5))).toContain(winners[0].holder.nonce);
    // One round in five is a race to take over from a holder that is gone.
    if (round % 5 === 0) winners[0].lose("it died");
    else await winners[0].release();
  }
});

test("an instance that wakes after a takeover pushes nothing, and releases nothing", async () => {
  const {
    claimants: [one, other],
    origin,
  } = await clones(2);
  const sleeper = await ClaimLease.take(expired(one), 5);
  const heir = await ClaimLease.take(other, 5);
  expect(heir.tookOverFrom).toBe(sleeper.holder.instance);

  await expect(sleeper.push(branch(one))).rejects.toThrow("The claim on #5 is lost");
  expect(sleeper.signal.aborted).toBe(true);
  await sleeper.release();
  expect(await heir.isHeld()).toBe(true);
  await heir.release();
  await expect(sleeper.push(branch(one))).rejects.toThrow("is lost");
  expect(origin("for-each-ref")).toBe("");
});

test("a push that landed with its reply lost, and one that origin refuses, both leave the claim held", async () => {
  const {
    claimants: [one, other],
    origin,
  } = await clones(2);
  const remote = { ...one.remote };
  const lease = await ClaimLease.take({ ...one, remote }, 5);
  remote.push = async (updates) => {
    remote.push = one.remote.push;
    await remote.push(updates);
    throw new ForgeDown("the line dropped");
  };
  await expect(lease.push(branch(one))).rejects.toThrow(ForgeDown);
  expect(await lease.push(branch(one))).toEqual({});

  await other.remote.push([{ ref: "refs/heads/story", to: other.head, from: one.head }]);
  expect(Object.keys(await lease.push(branch(one)))).toEqual(["refs/heads/story"]);
  expect(origin("rev-parse", "story")).toBe(other.head);
  await expect(ClaimLease.take(other, 5)).rejects.toMatchObject({ kind: "locked" });
  await lease.renew();
});
