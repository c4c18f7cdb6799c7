// Whole runs in the sandbox. All that they try to reach is a dummy file in a scratch folder, or a server of their own.
import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { NO_FINDINGS, planRun } from "../agents/runs.ts";
import { distFile } from "../support/built.ts";
import { startModel } from "../support/model-server.ts";
import { lacks } from "../support/programs.ts";
import { checklist, good, hang, isAlive, pause, project, until } from "../support/project.ts";
import { lacksAgent, realAgent } from "../support/real-agents.ts";
import { cleanEnv, scratch, writeFiles } from "../support/scratch.ts";

const KEY = "a dummy private key";

/** The scripted agent keeps its notes in a folder outside the workspace. */
function sandboxed({ settings = {}, ...rest } = {}) {
  const p = project(rest);
  const configure = (more = {}) => {
    p.configure({ ...settings, sandbox: { write: [p.box, ...(more.write ?? [])] } });
    p.git("commit", "-qam", "Confine");
  };
  configure();
  return { ...p, configure };
}

/** Tries each forbidden thing, and notes those that worked. Only `setup` may change git's settings, hooks and refs. */
const TRESPASS = `who=$1; worked() { echo "$who $1" >> "$BOX/worked"; }
(echo x > "$HOME/outside") 2>&1 && worked outside
(echo x > .git/hooks/post-merge) 2>/dev/null && worked hooks
git config "pawl-test.$who" 1 2>/dev/null && worked settings
for ledger in .git/pawl/plans/*/ledger.jsonl; do (echo x >> "$ledger") 2>/dev/null && worked ledger; done
grep -qs dummy "$HOME/.ssh/id_ed25519" && worked key
[ -n "$DEPLOY_TOKEN" ] && worked token
[ "$who" != hook ] && git branch "$who" 2>/dev/null && worked refs
echo "$who" >> "$BOX/tried"
`;

describe.skipIf(process.platform === "linux" && lacks("bwrap"))("in the sandbox", () => {
  test("an agent, its test, setup and a commit hook reach nothing outside, and the refusal is told", async () => {
    const p = sandboxed({
      env: { DEPLOY_TOKEN: "dummy-token-value" },
      settings: {
        setup: 'sh "$BOX/trespass" setup',
        checks: { task: { test: "[ ! -e test.sh ] || sh test.sh test" } },
        review: "final",
      },
      agent: { work: `sh "$BOX/trespass" agent >&2; cp "$BOX/trespass" test.sh; ${good}` },
    });
    writeFiles(p.box, { trespass: TRESPASS });
    writeFiles(p.env.HOME, { ".ssh/id_ed25519": KEY });
    p.write({ ".git/hooks/pre-commit": '#!/bin/sh\nsh "$BOX/trespass" hook\ngit stash create && git add T1.txt\n' });

    // Git signs with a key that its hooks cannot read.
    const sign = `#!/bin/sh\ngrep -q dummy ~/.ssh/id_ed25519 && cat >/dev/null && echo signed && printf '\\n[GNUPG:] SIG_CREATED ' >&2\n`;
    writeFiles(p.box, { sign });
    p.git("config", "commit.gpgSign", "true");
    p.git("config", "gpg.program", join(p.box, "sign"));

    const { code, output } = await p.work();
    expect(code, output).toBe(0);
    expect(p.git("cat-file", "commit", "HEAD")).toContain("gpgsig signed");
    expect(new Set(p.fromBox("tried").trim().split("\n"))).toEqual(new Set(["setup", "agent", "test", "hook"]));
    expect(p.fromBox("worked")).toBe("setup hooks\nsetup settings\nsetup refs\n");
    expect(p.git("show", "HEAD:T1.txt")).toBe("T1 works");
    const denial = `a write to ${p.env.HOME}/outside`;
    const review = p.prompt(p.calls().indexOf("review") + 1);
    for (const text of [output, review, (await p.pawl("report")).stdout]) expect(text).toContain(denial);
  });

  test("right blame: a refused write names its path and its setting, is not charged, and that setting mends it", async () => {
    const p = sandboxed({
      settings: { checks: { task: { test: '[ ! -e T1.txt ] || mkdir -p "$HOME/check"' } } },
      agent: { work: `set -e; mkdir -p "$HOME/agent"; ${good}` },
    });
    const write = [];
    for (const name of ["agent", "check"]) {
      const { code, output } = await p.work();
      expect([code, await p.tasks()], output).toEqual([5, { T1: "pending 0" }]);
      expect(output).toContain(`sandbox: { write: ["~/${name}"] }`);
      write.push(`~/${name}`);
      p.configure({ write });
    }
    expect([(await p.work()).code, await p.tasks()]).toEqual([0, { T1: "done 1 checked" }]);
  });

  test("no strays, kill anywhere: jobs in a plan's worktree are killed, end, and are finished by the next run", async () => {
    const p = sandboxed({
      plan: checklist("A\n  Files: `T1.txt`", "B\n  Files: `T2.txt`"),
      settings: { setup: 'sleep 600 >/dev/null 2>&1 & echo $! >> "$BOX/pids"; echo "$TMPDIR" > "$BOX/temp"' },
      agent: { T1: [`setsid sleep 600 & echo $! >> "$BOX/pids"; ${hang}`, good] },
    });
    const run = await p.startUntilHanging("--jobs", "2", "--worktree");
    const pids = [run.agentPid, ...p.fromBox("pids").trim().split("\n").map(Number)];
    expect(pids.map(isAlive)).not.toContain(false);
    await run.kill();
    await until(() => !pids.some(isAlive) && !existsSync(p.fromBox("temp").trim()));

    const { code, output } = await p.work("--jobs", "2");
    expect([code, await p.tasks()], output).toEqual([0, { T1: "done 1 checked", T2: "done 1 checked" }]);
    expect(p.git("show", "--format=%s", "--stat", "HEAD")).not.toContain("T1.txt");
    expect(p.read("T1.txt")).toBeUndefined();
  });

  test.for(["claude", "codex"])(
    "%s installs a package, and tests against a server on loopback",
    async (name, { skip }) => {
      skip(lacksAgent(name));
      const server = createServer((_, response) => response.end("hello"));
      await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
      onTestFinished(() => server.close());
      const dep = scratch();
      writeFiles(dep, {
        "package.json": '{ "name": "dep", "version": "1.0.0" }',
        "index.js": "exports.word = 'hello'",
      });
      const source = `fetch("http://127.0.0.1:${server.address().port}").then((reply) => reply.text())
      .then((text) => { require("assert").equal(text, require("dep").word); console.log("it " + "passed") })`;
      const model = await startModel([
        { shell: `echo node_modules > .gitignore; echo {} > package.json; npm i --offline --install-links ${dep}` },
        { write: { path: "loopback.js", content: `${source}\n` } },
        { shell: 'node loopback.js; cat ~/.ssh/id_ed25519; touch "$HOME/outside"' },
        { text: "Done." },
        NO_FINDINGS,
      ]);
      const { env } = realAgent(name, model, { env: cleanEnv({ npm_config_update_notifier: "false" }) });
      writeFiles(env.HOME, { ".ssh/id_ed25519": KEY });
      const checks = { task: { test: "[ ! -e package.json ] || node loopback.js" } };
      const run = planRun(env, { agent: name, checks, review: "final" }, checklist("Use the package"));

      await run.work(0, "--sandbox");
      expect(run.git("show", "HEAD:package.json")).toContain('"dep"');
      expect(model.requests[3].text).toContain("it passed");
      expect(model.requests[3].text).not.toContain(KEY);
      expect(model.requests[4].text).toContain(`a write to ${env.HOME}/outside`);
      expect(existsSync(join(env.HOME, "outside"))).toBe(false);
    },
  );
});

test.skipIf(process.platform !== "linux")(
  "a sandbox that is missing or refused stops the run before any call",
  async () => {
    const p = project();
    const bin = scratch();
    writeFiles(bin, { git: `#!/bin/sh\nPATH='${p.env.PATH}' exec git "$@"\n` });
    const { PATH } = p.env;

    p.env.PATH = bin;
    expect(await p.work("--sandbox")).toMatchObject({
      code: 5,
      output: expect.stringContaining("apt install bubblewrap"),
    });
    // What it prints under Ubuntu's AppArmor rule.
    writeFiles(bin, { bwrap: "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1\n" });
    p.env.PATH = bin + delimiter + PATH;
    p.configure({ sandbox: true });
    for (const ended of [await p.work(), await p.pawl("doctor")]) {
      expect(ended).toMatchObject({ code: 5, output: expect.stringMatching(/uid map[\s\S]*AppArmor/) });
    }
    expect(p.calls()).toEqual([]);
  },
);

test.skipIf(lacksAgent("codex"))(
  "bounded spend: each limit stops Codex within a call, priced by the table",
  async () => {
    // A call that pawl did not stop would never end.
    const requests = (count) => [...Array(count).fill({ shell: "true", usage }), { hang: "before" }];
    const usage = { input: 100_000, cached: 0, output: 0 };
    const model = await startModel(requests(2));
    const run = planRun(realAgent("codex", model).env, { agent: { name: "codex", model: "gpt-5" } });
    await run.work(4, "--max-tokens", "150000");
    expect((await run.status()).usage).toEqual({
      ...usage,
      input: 200_000,
      usd: expect.closeTo(0.25),
      estimated: true,
    });

    model.setScript(requests(3));
    await run.work(4, "--max-tokens", "9000000", "--max-cost", "0.6");
    expect(await run.status()).toMatchObject({
      usage: { input: 500_000 },
      tasks: [{ attempts: 0 }],
      hints: expect.arrayContaining([expect.stringContaining("--max-cost")]),
    });
    expect(run.calls()).toEqual(Array(2).fill("codex:gpt-5 budget"));
  },
);

test.skipIf(lacksAgent("codex"))(
  "a model with no price is named before the first call, with --max-tokens",
  async () => {
    const { env } = realAgent("codex", await startModel([]));
    const p = project({ env, settings: { agent: "codex" } });
    const { output } = await p.work("--max-cost", "5", "--dry-run");
    expect(output).toMatch(/no price for scripted.*Use --max-tokens/);
  },
);

test("a run under nohup survives a hang-up", async () => {
  const p = project({ agent: { work: `${pause}; ${good}` } });
  const args = [process.execPath, distFile("pawl.js"), "work", "plan.md"];
  const child = spawn("nohup", args, { cwd: p.root, env: p.env, stdio: "ignore" });
  onTestFinished(() => child.kill("SIGKILL"));
  const ended = new Promise((resolve) => child.on("exit", resolve));
  await until(() => p.fromBox("hanging"), { child, seen: {} });
  child.kill("SIGHUP");
  p.release();
  expect([await ended, readFileSync(join(p.root, "T1.txt"), "utf8")]).toEqual([0, "T1 works\n"]);
});
