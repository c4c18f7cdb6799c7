import { readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { judge, thisPlace } from "../../src/system/holder.ts";
import { acquireLock, lockHolder } from "../../src/system/lock.ts";
import { identify, isAlive } from "../../src/system/process-table.ts";
import { scratch } from "../support/scratch.ts";
import { owners, watchdogOf } from "./owners.ts";
import { owned, reported, until } from "./support.ts";

const startOwner = owners();
const acquire = (dir) => acquireLock(dir, { plan: "other.md" });
const heldFile = (dir) => join(dir, "lock/1.held");

async function held(options) {
  const dir = scratch();
  const owner = await startOwner(dir, options);
  expect(await owner.go()).toEqual({ held: true });
  return { dir, owner };
}

test("a live holder is named, and a released lock is free", async () => {
  const { dir, owner } = await held();
  expect(lockHolder(dir)).toEqual({ pid: owner.pid, plan: "plan.md" });
  const message = expect.stringContaining(`(pid ${owner.pid}) is running plan.md`);
  await expect(acquire(dir)).rejects.toMatchObject({ kind: "locked", message });
  await owner.finish();
  expect(lockHolder(dir)).toBeUndefined();
  const lock = await acquire(dir);
  expect(lock.previous).toBeUndefined();
  lock.release();
  expect(readdirSync(join(dir, "lock"))).toEqual(["2.free"]);
});

test("looking at the lock writes nothing", () => {
  const dir = scratch();
  expect([lockHolder(dir), readdirSync(dir)]).toEqual([undefined, []]);
});

test("a suspended holder keeps its lock, however old", async () => {
  const { dir, owner } = await held();
  process.kill(owner.pid, "SIGSTOP");
  utimesSync(heldFile(dir), 0, 0);
  await expect(acquire(dir)).rejects.toMatchObject({ kind: "locked" });
});

describe("kill anywhere: the lock is taken over", () => {
  test("from a dead holder, with the time by which its children had stopped writing", async () => {
    const { dir, owner } = await held({ script: "echo $$ > writer; while :; do echo x > out; sleep 0.01; done" });
    await reported(dir, "writer");
    const watchdog = owned(watchdogOf(owner).pid);
    await owner.kill();
    await until(() => !isAlive(watchdog));
    const later = Date.now() + 1;
    expect(lockHolder(dir)).toBeUndefined();
    const { previous, release } = await acquire(dir);
    release();
    expect(previous.endedAt).toBeGreaterThanOrEqual(
      statSync(join(dir, "out"), { throwIfNoEntry: false })?.mtimeMs ?? 0,
    );
    expect(previous.endedAt).toBeLessThanOrEqual(later);
  });

  test.each([
    ["when its pid now names another process", (holder) => JSON.stringify({ ...holder, pid: process.pid })],
    ["after a reboot", (holder) => JSON.stringify({ ...holder, ...identify(process.pid), boot: "earlier" })],
    ["when a power loss emptied it", () => ""],
  ])("%s", async (_, rewrite) => {
    const { dir, owner } = await held();
    await owner.kill();
    const holder = JSON.parse(readFileSync(heldFile(dir), "utf8"));
    // Where start times are whole seconds, the two processes may share one.
    writeFileSync(heldFile(dir), rewrite({ ...holder, started: holder.started + 1 }));
    const lock = await acquire(dir);
    lock.release();
    expect(lock.previous).toBeDefined();
  });
});

test("of many who race for a new, a dead or a released lock, one gets it", async () => {
  const dir = scratch();
  for (const end of ["kill", "finish", "finish"]) {
    const racers = await Promise.all(Array.from({ length: 6 }, () => startOwner(dir)));
    const answers = await Promise.all(racers.map((racer) => racer.go()));
    expect(answers.map(({ refused = "held" }) => refused).sort()).toEqual(["held", ...Array(5).fill("locked")]);
    await racers[answers.findIndex((answer) => answer.held)][end]();
  }
});

test("a holder on another machine is dead only if the disk cannot be shared", () => {
  const here = thisPlace(scratch());
  const verdict = (ownDisk) => judge({ pid: 1, host: "other", boot: "other", ownDisk }, { ...here, ownDisk }, "");
  expect([verdict(true), verdict(false)]).toEqual(["dead", "unknown"]);
});

test("a holder that cannot be seen is refused, with the file to remove", async () => {
  const { dir, owner } = await held();
  await owner.kill();
  const holder = JSON.parse(readFileSync(heldFile(dir), "utf8"));
  writeFileSync(heldFile(dir), JSON.stringify({ ...holder, host: "other", boot: "other", ownDisk: false }));
  const hints = [expect.stringContaining(`remove ${heldFile(dir)}`)];
  await expect(acquire(dir)).rejects.toMatchObject({ kind: "locked", hints });
});

// Making a namespace takes a privilege, so the record is rewritten as a container would have written it.
test.runIf(process.platform === "linux").each([
  ["names no process here", { pid: 1, started: Number.MAX_SAFE_INTEGER }],
  ["names a living process here", identify(process.pid)],
])("a holder in another pid namespace, whose pid %s, keeps the lock until it dies", async (_, identity) => {
  const { dir, owner } = await held();
  const holder = JSON.parse(readFileSync(heldFile(dir), "utf8"));
  writeFileSync(heldFile(dir), JSON.stringify({ ...holder, ...identity, namespace: "pid:[1]" }));
  const message = expect.stringContaining(`Another pawl (pid ${identity.pid})`);
  await expect(acquire(dir)).rejects.toMatchObject({ kind: "locked", message });
  await owner.kill();
  await until(() => !lockHolder(dir));
  (await acquire(dir)).release();
});
