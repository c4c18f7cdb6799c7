import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { acquireLock } from "../../src/system/lock.ts";
import { isAlive } from "../../src/system/process-table.ts";
import { scratch } from "../support/scratch.ts";
import { owners, watchdogOf } from "./owners.ts";
import { ALL_STRAYS, allStrays, owned, reported, STRAYS, supervised, until } from "./support.ts";

const startOwner = owners();

describe("no strays: a job's children end", () => {
  test("when it exits, though they hold its pipes", async () => {
    const { sh, dir } = supervised();
    const job = sh(`${ALL_STRAYS}\nuntil [ -e stop ]; do sleep 0.02; done`);
    const strays = await allStrays(dir);
    expect(strays.every(isAlive)).toBe(true);
    await sh("touch stop");
    expect(await job).toMatchObject({ end: "exited", code: 0 });
    expect(strays.filter(isAlive)).toEqual([]);
  });

  test("when it is aborted, and those of another job do not", async () => {
    const { sh, dir } = supervised();
    const stop = new AbortController();
    const job = sh(`${ALL_STRAYS}\nwait`, { signal: stop.signal });
    void sh("echo $$ > other; exec sleep 600");
    const [strays, other] = [await allStrays(dir), await reported(dir, "other")];
    stop.abort();
    expect((await job).end).toBe("aborted");
    expect([strays.filter(isAlive), isAlive(other)]).toEqual([[], true]);
  });

  test("though one shows no mark, has a session of its own, and has lost its parent", async () => {
    const { sh, dir } = supervised();
    // The parent outlives the next look at the process table, whose timer is older than this test's.
    const running = sh(`${STRAYS.unmarkedSession}\nuntil [ -e stop ]; do sleep 0.02; done; kill $!; wait`);
    const orphan = await reported(dir, "unmarkedSession");
    await new Promise((resolve) => setTimeout(resolve, 1100));
    await sh("touch stop");
    await running;
    expect(isAlive(orphan)).toBe(false);
  });

  test("after a chance to clean up", async () => {
    const { sh, dir } = supervised();
    const stop = new AbortController();
    const job = sh("trap ': > cleaned; exit' TERM; sleep 600 & echo $$ > ready; wait", { signal: stop.signal });
    await reported(dir, "ready");
    stop.abort();
    await job;
    expect(existsSync(join(dir, "cleaned"))).toBe(true);
  });

  test("with the supervisor, if they were meant to linger", async () => {
    const { sh, dir, supervisor } = supervised();
    await sh(`${STRAYS.unmarked}\n${STRAYS.daemon}`, { linger: true });
    const lingering = [await reported(dir, "unmarked"), await reported(dir, "daemon")];
    await sh("true");
    expect(lingering.every(isAlive)).toBe(true);
    await supervisor.close();
    expect(lingering.filter(isAlive)).toEqual([]);
  });
});

describe("no strays: the children of a run end", () => {
  async function running() {
    const dir = scratch();
    const owner = await startOwner(dir, { script: `${ALL_STRAYS}\nwait` });
    await owner.go();
    const strays = await allStrays(dir);
    const watchdog = owned(watchdogOf(owner).pid);
    const bystander = owned(spawn("sleep", ["600"], { env: { PATH: process.env.PATH, PAWL_JOBS: "another.1." } }).pid);
    expect(strays.every(isAlive)).toBe(true);
    return { dir, owner, strays, watchdog, bystander };
  }

  test.each([
    ["SIGKILL", (owner) => owner.kill()],
    ["SIGKILL to its whole group", (owner) => process.kill(-owner.pid, "SIGKILL")],
    ["a hang-up", (owner) => owner.kill("SIGHUP")],
  ])("at %s, and no other process does", async (_, end) => {
    const { owner, strays, watchdog, bystander } = await running();
    await end(owner);
    await until(() => !isAlive(watchdog));
    expect([strays.filter(isAlive), isAlive(bystander)]).toEqual([[], true]);
  });

  test("at SIGKILL, after its first watchdog was killed", async () => {
    const { owner, strays, watchdog } = await running();
    process.kill(watchdog.pid, "SIGKILL");
    await until(() => !isAlive(watchdog) && watchdogOf(owner));
    const second = owned(watchdogOf(owner).pid);
    await owner.kill("SIGUSR2");
    await until(() => !isAlive(second));
    expect(strays.filter(isAlive)).toEqual([]);
  });

  test("before the next run begins, if the watchdog died with it", async () => {
    const { dir, owner, strays, watchdog, bystander } = await running();
    process.kill(watchdog.pid, "SIGSTOP");
    await owner.kill();
    process.kill(watchdog.pid, "SIGKILL");
    expect(strays.every(isAlive)).toBe(true);
    (await acquireLock(dir, { plan: "plan.md" })).release();
    expect([strays.filter(isAlive), isAlive(bystander)]).toEqual([[], true]);
  });
});

test("a run that ends well leaves no watchdog", async () => {
  const owner = await startOwner(scratch(), { script: "true" });
  await owner.go();
  await owner.next();
  const watchdog = owned(watchdogOf(owner).pid);
  expect(await owner.finish()).toEqual([0, null]);
  expect(isAlive(watchdog)).toBe(false);
});
