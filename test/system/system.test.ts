import { spawn } from "node:child_process";
import { once } from "node:events";
import { linkSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { draftOf, writeDurably } from "../../src/system/disk.ts";
import { findProgram } from "../../src/system/environment.ts";
import { keepAwake } from "../../src/system/keep-awake.ts";
import { watchLimits } from "../../src/system/limits.ts";
import { isAlive, processTable } from "../../src/system/process-table.ts";
import { sleepUntil } from "../../src/system/sleep.ts";
import { psTable } from "../../src/system/table-ps.ts";
import { lacks } from "../support/programs.ts";
import { scratch, writeFiles } from "../support/scratch.ts";
import { owned, reported, supervised, until } from "./support.ts";

afterEach(() => void vi.restoreAllMocks().useRealTimers());

describe.skipIf(lacks("/bin/ps"))("the process table", () => {
  test.each([
    ["of this system", processTable],
    ["from ps", psTable],
  ])("%s shows a child's parent, session and environment", async (_, table) => {
    const child = spawn("/bin/sleep", ["600"], { env: { PAWL_JOBS: "mark.1." }, detached: true });
    const { pid } = owned(child.pid);
    const entry = table.find(pid);
    expect(entry).toMatchObject({ pid, parent: process.pid, session: pid, zombie: false });
    await until(() =>
      table
        .list(entry.started)
        .find((other) => other.pid === pid)
        .environment?.includes("=mark.1."),
    );
    child.kill();
    await once(child, "exit");
    expect(table.find(pid)).toBeUndefined();
  });
});

test("right blame: time asleep does not count toward a limit", () => {
  vi.useFakeTimers();
  const clock = vi.spyOn(performance, "now").mockReturnValue(0);
  const pass = (ms) => {
    clock.mockReturnValue(performance.now() + ms);
    vi.advanceTimersByTime(51);
  };
  const reached = vi.fn();
  watchLimits({ timeoutMs: 1500 }, reached);
  pass(8 * 3_600_000);
  pass(900);
  expect(reached).not.toHaveBeenCalled();
  pass(900);
  expect(reached).toHaveBeenCalledWith("timeout");
});

test("a wait ends by the wall clock, by its signal, or when there is a reason", async () => {
  const tomorrow = Date.now() + 86_400_000;
  const never = new AbortController().signal;
  const wake = vi.fn().mockReturnValueOnce(false).mockReturnValue(true);
  await sleepUntil(tomorrow, never, wake);
  expect(wake).toHaveBeenCalledTimes(2);
  await sleepUntil(tomorrow, AbortSignal.timeout(1), () => false);
  const waiting = sleepUntil(tomorrow, never, () => false);
  vi.spyOn(Date, "now").mockReturnValue(tomorrow);
  await expect(waiting).resolves.toBeUndefined();
});

test("the system's inhibitor runs until it is released", async () => {
  const { supervisor, dir } = supervised();
  // A stand-in, as a container has neither caffeinate nor systemd.
  writeFiles(dir, { "bin/caffeinate": `#!/bin/sh\necho $$ > ${dir}/inhibitor\nexec /bin/"$2"\n` });
  const release = keepAwake(supervisor, { PATH: join(dir, "bin") });
  const inhibitor = await reported(dir, "inhibitor");
  expect(isAlive(inhibitor)).toBe(true);
  release();
  await until(() => !isAlive(inhibitor));
});

test("a program is an executable file, on the PATH or by its path", () => {
  const dir = scratch();
  writeFiles(dir, { "a/tool": "not executable", "b/tool/file": "", "c/tool": "#!/bin/sh\n" });
  expect(findProgram("tool", { PATH: "a:b:c" }, dir)).toBe(join(dir, "c/tool"));
  expect(findProgram("./c/tool", { PATH: "" }, dir)).toBe(join(dir, "c/tool"));
  expect(findProgram("tool", { PATH: "a:b" }, dir)).toBeUndefined();
});

test("nothing lost: a durable write does not write through a draft that a crash left as a name of the old file", () => {
  const dir = scratch();
  const [plan, old] = [join(dir, "plan.md"), join(dir, "old")];
  writeFiles(dir, { "plan.md": "before" });
  for (const name of [old, draftOf(plan)]) linkSync(plan, name);
  writeDurably(plan, "after");
  expect([plan, old].map((path) => readFileSync(path, "utf8"))).toEqual(["after", "before"]);
});
