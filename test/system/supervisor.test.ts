import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { describe, expect, test } from "vitest";
import { supervised } from "./support.ts";

describe("a job", () => {
  test("reports its exit code, or the signal that ended it", async () => {
    const { sh } = supervised();
    expect(await sh("echo hi; exit 3")).toMatchObject({ end: "exited", code: 3, lines: ["hi"] });
    expect(await sh("kill -KILL $$")).toMatchObject({ end: "signalled", signal: "SIGKILL" });
  });

  test("that cannot start says why", async () => {
    const { sh, dir } = supervised();
    const unstartable = (text) => ({ end: "unstartable", error: expect.stringContaining(text) });
    expect(await sh("", { command: "no-such-program" })).toMatchObject(unstartable("ENOENT"));
    expect(await sh("", { cwd: join(dir, "gone") })).toMatchObject(unstartable("gone does not exist"));
    expect(await sh("a\0b")).toMatchObject(unstartable("null bytes"));
  });

  test("reads text or a stream, and may leave it unread", async () => {
    const { sh } = supervised();
    expect((await sh("cat", { stdin: "a\r\n\né" })).lines).toEqual(["a", "", "é"]);
    expect((await sh("cat", { stdin: new PassThrough().end("b\n") })).lines).toEqual(["b"]);
    expect(await sh("cat")).toMatchObject({ code: 0, lines: [] });
    expect(await sh("exit 0", { stdin: "x".repeat(5e6) })).toMatchObject({ code: 0 });
  });

  test("loses no line when many end at once", async () => {
    const { sh } = supervised();
    const results = await Promise.all(Array.from({ length: 12 }, () => sh("seq 50000")));
    for (const { lines } of results) expect([lines.length, lines.at(-1)]).toEqual([50000, "50000"]);
  });

  test("does not start once aborted or closed", async () => {
    const { sh, dir, supervisor } = supervised();
    expect((await sh("touch ran", { signal: AbortSignal.abort() })).end).toBe("aborted");
    await supervisor.close();
    expect((await sh("touch ran")).end).toBe("aborted");
    expect(existsSync(join(dir, "ran"))).toBe(false);
  });
});

describe("limits", () => {
  test("end a job that is slow or silent", async () => {
    const { sh } = supervised();
    expect((await sh("sleep 600", { timeoutMs: 50 })).end).toBe("timeout");
    expect((await sh("sleep 600", { idleMs: 50 })).end).toBe("idle");
  });

  test("allow silence while the job is busy", async () => {
    const { sh } = supervised();
    expect((await sh("sleep 600", { idleMs: 50, timeoutMs: 300, busy: () => true })).end).toBe("timeout");
  });

  test("count output as a sign of life", async () => {
    const { sh } = supervised();
    expect((await sh("yes", { idleMs: 1000, timeoutMs: 1200, onLine: undefined })).end).toBe("timeout");
  });

  test("may be larger than a timer can hold", async () => {
    const { sh } = supervised();
    expect((await sh("sleep 0.15", { idleMs: 2 ** 40, timeoutMs: 2 ** 40 })).end).toBe("exited");
  });
});

describe("the log", () => {
  async function logOf(script, secrets = {}) {
    const { sh, dir } = supervised(secrets);
    const log = join(dir, "logs/job.log");
    await sh(script, { log, onLine: undefined });
    return { text: readFileSync(log, "utf8"), size: statSync(log).size };
  }

  test("masks a secret that comes in pieces, around the other stream's output", async () => {
    const script = "printf hunter2-; sleep 0.05; echo noise >&2; sleep 0.05; echo hunter2";
    const { text } = await logOf(script, { DB_PASSWORD: "hunter2-hunter2" });
    expect(text.split("\n").sort()).toEqual(["", "[masked]", "noise"]);
  });

  test("joins a text that is streamed a piece to a line, and so masks a secret in it", async () => {
    const { sh, dir } = supervised({ A_KEY: "hunter2-hunter2" });
    const log = join(dir, "job.log");
    const pieceIn = (line) => (line.startsWith("+") ? line.slice(1) : undefined);
    const { lines } = await sh("printf '%s\\n' before '+it is hun' + +ter2-hunter2 after", { log, pieceIn });
    expect(readFileSync(log, "utf8")).toBe("before\nit is [masked]\nafter\n");
    expect(lines).toHaveLength(5);
  });

  test("masks a private key that comes line by line", async () => {
    const edge = (word) => `echo "-----${word} PRIVATE KEY-----"`;
    const { text } = await logOf(`${edge("BEGIN")}; sleep 0.05; echo QUJD; sleep 0.05; ${edge("END")}; echo after`);
    expect(text).toBe("[masked]\nafter\n");
  });

  test("keeps the head and the tail of a flood, both masked", async () => {
    const script = 'echo first $A_KEY; yes "some output" | head -n 3000000; echo last $A_KEY';
    const { text, size } = await logOf(script, { A_KEY: "hunter2-hunter2" });
    expect(text.slice(0, 15) + text.slice(-14)).toBe("first [masked]\nlast [masked]\n");
    expect(/^\[pawl: \d+ bytes left out\]$/m.test(text)).toBe(true);
    expect(size).toBeLessThan(10.5e6);
  });

  test("cuts an endless line, and leaves no part of a secret at the cut", async () => {
    const script = "yes $A_KEY | tr -d '\\n' | head -c 20000000; echo; echo next";
    const { text } = await logOf(script, { A_KEY: "hunter2-hunter2" });
    expect(text.replaceAll("[masked]", "")).toMatch(/^[[masked]{0,7} \[pawl: line cut\]\nnext\n$/);
  });

  test("that cannot be written rejects the job", async () => {
    const { sh, dir } = supervised();
    await expect(sh("true", { log: dir })).rejects.toThrow("EISDIR");
  });
});
