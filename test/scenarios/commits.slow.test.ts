import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { isPastCrash } from "../support/kills.ts";
import { approve, bad, CHECK, checklist, good, hang, object, phases, project, say, until } from "../support/project.ts";
import { gitRepo } from "../support/scratch.ts";

/** Runs a command as a person at another terminal would: in the checkout, and with none of an agent's variables. */
const person = (script) => `(cd "$(cat "$BOX/root")" && env -i HOME="$HOME" PATH="$PATH" sh -ec '${script}')`;
const once = (name, script) => `if mkdir "$BOX/${name}" 2> /dev/null; then ${script}; fi`;
const SIDE_BY_SIDE = checklist("[P] One", "[P] Two");

function repository(options) {
  const p = project(options);
  p.write({ [`../${p.box.split("/").at(-1)}/root`]: p.root });
  const committed = () => p.git("ls-tree", "-r", "--name-only", "HEAD").split("\n");
  const completes = async (...flags) => {
    const run = await p.work(...flags);
    expect(run.code, run.output).toBe(0);
    return run.stdout;
  };
  return { ...p, committed, completes };
}

function withSubmodule(options) {
  const p = repository(options);
  p.git("-c", "protocol.file.allow=always", "submodule", "add", gitRepo({ "lib.txt": "1\n" }).root, "sub");
  p.git("commit", "-m", "Add the submodule");
  return p;
}

describe("finished work", () => {
  test("a task that undoes an earlier one, or adds a secret or packages, gets a second opinion", async () => {
    const secrets = `echo "sk-ant-$(printf %024d 7)" > key.js; echo A=1 > .env; mkdir -p node_modules/a; echo > node_modules/a/b`;
    const p = repository({
      plan: phases(2),
      files: { "a.txt": "start\n" },
      agent: {
        "P1-T1": "seq -f 'line %g' 30 >> a.txt",
        "P1-T2": [`git checkout a.txt; echo mine >> a.txt; ${secrets}`, "echo mine >> a.txt"],
        review: object("No."),
      },
    });
    await p.completes();
    for (const text of [
      "of P1-T1, is gone from a.txt",
      "`line 1`",
      "committed in key.js",
      "ignores .env",
      "ignores node_modules/",
    ])
      expect(p.prompt(3)).toContain(text);
    expect(p.git("show", "HEAD:a.txt")).toMatch(/line 30\nmine$/);
    expect(p.committed()).toEqual(["a.txt", "pawl.yaml", "plan.md"]);
  });

  test("a file that is saved during the final check is checked before it is committed", async () => {
    const save = `[ ! -e T1.txt ] || ${once("saved", "echo BROKEN >> a.txt")}`;
    const p = repository({
      files: { "a.txt": "1\n", "stamp.md": "" },
      settings: { checks: { task: { test: CHECK }, final: { slow: `${save}; echo $$ >> stamp.md` } } },
      agent: { T1: good, work: "echo 2 > a.txt" },
    });
    expect(await p.completes()).toMatch(
      /changed while the checks ran, so they run again.*stamp\.md: it changed while/s,
    );
    expect([p.git("show", "HEAD:a.txt"), p.git("log", "--format=%s", "-SBROKEN", "--", "a.txt")]).toEqual(["2", ""]);
  });

  test("an agent that deletes pawl's refs and prunes, or cleans ignored files, loses nothing", async () => {
    const purge =
      "git for-each-ref --format='delete %(refname)' refs/pawl | git update-ref --stdin; git gc -q --prune=now";
    const p = repository({
      plan: phases(2),
      files: { ".gitignore": ".env\n" },
      agent: { "P1-T2": `${purge}; git clean -fXq; ${good}` },
    });
    p.write({ ".env": "KEY=1\n" });
    expect(await p.completes()).toMatch(/During the run\n.*Put back ignored files.*\.env.*snapshots .* were deleted/s);
    expect([p.read(".env"), p.committed()]).toEqual(["KEY=1\n", expect.arrayContaining(["P1-T1.txt", "P1-T2.txt"])]);
  });

  test("an agent that leaves a command writing is told to finish, and an idle one is only ended", async () => {
    const generate = (pause) => `for n in $(seq 20); do echo $n > gen-$n.txt; ${pause} done`;
    const p = repository({
      agent: {
        T1: [`(${generate("sleep 0.7;")}) > /dev/null 2>&1 &`, `${generate("")}; sleep 600 > /dev/null 2>&1 &`],
      },
    });
    await p.completes();
    expect([p.calls(), p.committed().length]).toEqual([["work T1", "work T1"], 22]);
    expect(p.prompt(2)).toContain("Run it in the foreground");
  });
});

describe("what git does not see", () => {
  const HIDDEN = "mkdir -p src/lib; echo 1 > src/lib/client.js";

  test("ignored source and a submodule's edit are the task's change, and are named", async () => {
    const p = withSubmodule({
      plan: checklist("Hide", "Edit", "Break"),
      files: { ".gitignore": "lib/\n" },
      agent: { T1: HIDDEN, T2: "echo 2 >> sub/lib.txt", T3: "echo BROKEN >> sub/lib.txt" },
    });
    const { code, stdout } = await p.work("--max-retries", "0");
    expect(stdout).toMatch(/src\/lib\/client\.js .* the rule "lib\/" in \.gitignore:1.*T1 done/s);
    expect(stdout).toMatch(/a fresh clone lacks.*sub\/lib\.txt: it is in the submodule sub/s);
    expect([code, await p.tasks()]).toEqual([3, { T1: "done 1 checked", T2: "done 1 checked", T3: "blocked 1" }]);
    expect(p.read("sub/lib.txt")).toBe("1\n2\n");
  });

  test("all that a job wrote lands or is named, and its changes to git's settings are undone", async () => {
    const site = "git init -q site; cd site; echo > index.js; git add -A; git commit -qm Scaffold";
    const stray = 'echo > "$(cat "$BOX/root")/stray.js"';
    const p = withSubmodule({
      plan: SIDE_BY_SIDE,
      files: { ".gitignore": "lib/\n.env\n" },
      agent: {
        T1: `until [ -e "$(cat "$BOX/root")/stray.js" ]; do sleep 0.05; done; ${HIDDEN}; echo A=1 > .env; ${site}`,
        T2: `${good}; ${stray}; echo 2 >> sub/lib.txt; git config user.name Agent`,
      },
    });
    expect(await p.completes("--jobs", "2")).toMatch(/stray\.js changed in the checkout while jobs ran/);
    expect((await p.status()).leftOut.map(({ path }) => path).sort()).toEqual([
      "site/index.js",
      "src/lib/client.js",
      "sub/lib.txt",
    ]);
    expect([p.git("-C", "site", "log", "--format=%s"), p.read(".env"), p.read("sub/lib.txt")]).toEqual([
      "Scaffold",
      "A=1\n",
      "1\n2\n",
    ]);
    expect([p.git("log", "-1", "--format=%an"), p.git("worktree", "list").split("\n").length]).toEqual(["Test", 1]);
  });

  test("--worktree has the submodules, and what an agent wrote that no commit can hold is named", async () => {
    const local = 'mkdir uploads; echo A=1 > .env; ln -s "$BOX" data; echo > "$(cat "$BOX/root")/stray.js"';
    const p = withSubmodule({
      files: { ".gitignore": ".env\n" },
      settings: { checks: { task: { test: "cat sub/lib.txt && sleep 0.02 && mkdir -p made-by-check" } } },
      agent: { T1: `sleep 0.02; ${good}; ${local}` },
    });
    p.write({ "mine.js": "" });
    await p.completes("--worktree");
    expect((await p.status()).caveats).toEqual([
      expect.stringContaining("wrote the ignored .env,"),
      expect.stringContaining("made data a link"),
      expect.stringContaining("the empty folder uploads/,"),
      expect.stringMatching(/^stray\.js changed in your checkout/),
    ]);
  });

  test("pawl's output is no task's change, however it reaches a file", async () => {
    const p = repository({ agent: { T1: "sleep 0.2" } });
    await p.sh("pawl work plan.md 2>&1 | cat | tee out.md");
    expect(await p.tasks()).toEqual({ T1: "blocked 1" });
    expect(p.read("out.md")).toMatch(/plan\.md.*BLOCKED/s);
  });
});

describe("a person, during an attempt", () => {
  test("a commit and a pull stay, even when the task is blocked, and are no task's work", async () => {
    const mine = person("echo > mine.md; git add mine.md; git commit -qm Mine");
    const p = repository({
      plan: checklist("One", "Two"),
      agent: {
        T1: `${bad()}; ${mine}`,
        T2: `${person("git pull -q --no-rebase . teammate")}; ${good}; git add T2.txt; git commit -qm Own`,
      },
    });
    await p.sh("git switch -qc teammate; echo > theirs.md; git add -A; git commit -qm Theirs; git switch -q main");
    expect((await p.work("--max-retries", "0")).code).toBe(3);
    expect(p.commits().sort()).toEqual(["Merge branch 'teammate'", "Mine", "Theirs", "Two"]);
    expect([p.read("mine.md"), p.read("T1.txt"), p.git("status", "-s", "-uno")]).toEqual(["\n", undefined, ""]);
    expect((await p.pawl("diff", "T2")).stdout).not.toContain("theirs");
  });

  test("a commit stays when pawl is killed in that attempt, and the task is then blocked", async () => {
    const mine = person("echo > mine.md; git add mine.md; git commit -qm Mine");
    const p = repository({ agent: { T1: [`${mine}; ${hang}`, bad()] } });
    await (await p.startUntilHanging()).kill();
    expect((await p.work("--max-retries", "0")).code).toBe(3);
    expect([p.commits(), p.git("status", "-s", "-uno")]).toEqual([["Mine"], ""]);
  });

  test("after a switch of branch the work goes to a ref, and the run waits", async () => {
    const p = repository({
      plan: checklist("One", "Two"),
      agent: { T2: [`${good}; ${person("git switch -q other")}`, good] },
    });
    p.git("branch", "other");
    const { code, stdout } = await p.work();
    expect([code, p.git("branch", "--show-current"), p.read("T2.txt")], stdout).toEqual([5, "other", undefined]);
    expect(p.git("show", `${/refs\/pawl\/\S+T2/.exec(stdout)[0]}:T2.txt`)).toBe("T2 works");
    p.git("switch", "--force", "main");
    await p.completes();
    expect([p.commits(), await p.tasks()]).toEqual([["One", "Two"], { T1: "done 1 checked", T2: "done 1 checked" }]);
  });

  test("edits to the plan are proposals, and one during a review comes back with a command", async () => {
    const add = (title) => `${good}; ${person(`echo "- [ ] ${title}" >> plan.md`)}`;
    const p = repository({
      plan: checklist("One", "Two"),
      files: { "mine.md": "" },
      settings: { review: "final" },
      agent: {
        T1: add("Three"),
        T2: add("Four"),
        review: [`${person("echo thought > mine.md")}; ${approve}`, approve],
      },
    });
    expect(await p.completes()).not.toContain("It edited");
    const { caveats } = await p.status();
    expect((await p.pawl("report")).stdout).toContain("pawl edit --accept");
    for (const caveat of caveats.slice(1)) await p.sh(caveat.split("yours: ")[1]);
    expect(p.plan()).toMatch(/Three\n.*Four/);
    await p.completes();
    expect([p.read("mine.md"), p.plan().match(/\[x\].*/g).length, (await p.status()).caveats.length]).toEqual([
      "thought\n",
      4,
      1,
    ]);
  });
});

describe("hooks and the plan", () => {
  test("a hook that the agent turned off still runs, and what it fixes is committed with no call", async () => {
    const p = repository({ agent: { T1: "git config core.hooksPath /dev/null; echo 'spaces  ' > T1.txt" } });
    const hook = "#!/bin/sh\ngit add -A\ngrep -q ' $' T1.txt || exit 0\necho spaces > T1.txt; exit 1\n";
    p.write({ ".git/hooks/pre-commit": hook, "notes.md": "mine" });
    expect(await p.completes()).toMatch(/Put back git's setting core.hookspath.*hook added your uncommitted notes.md/s);
    expect([p.calls(), p.git("grep", "-c", "spaces$", "HEAD")]).toEqual([["work T1"], "HEAD:T1.txt:1"]);
    expect(p.committed()).toEqual(["T1.txt", "notes.md", "pawl.yaml", "plan.md"]);
  });

  test("a hook that formats the plan costs no call either", async () => {
    const p = repository({ plan: `# Plan  \n\n${checklist("One", "Two")}` });
    p.write({
      ".git/hooks/pre-commit": "#!/bin/sh\ngrep -q ' $' plan.md || exit 0\nperl -pi -e 's/ +$//' plan.md; exit 1\n",
    });
    await p.completes();
    expect([p.commits(), p.git("status", "-s", "-uno"), (await p.status()).caveats]).toEqual([["One", "Two"], "", []]);
  });

  test.each([[[]], [["--jobs", "2"]]])("a plan that a task moves ends up there once, ticked %j", async (flags) => {
    const p = repository({
      plan: SIDE_BY_SIDE,
      agent: { T1: "mkdir completed; git mv -k plan.md completed/; mv plan.md completed/; :" },
    });
    await p.completes(...flags);
    expect([p.committed(), existsSync(`${p.root}/plan.md`)]).toEqual([
      ["T2.txt", "completed/plan.md", "pawl.yaml"],
      false,
    ]);
    expect([p.git("show", "HEAD:completed/plan.md"), (await p.status()).verdict]).toEqual([
      SIDE_BY_SIDE.replaceAll("[ ]", "[x]").trim(),
      "COMPLETED",
    ]);
  });

  test("a blocked task gets fresh attempts only from a change that alters its error", async () => {
    const test = '[ ! -e T1.txt ] || [ -e settings.ini ] || { echo "error: no settings"; exit 1; }';
    const p = repository({
      settings: { checks: { task: { test } } },
      agent: { T1: `${good}; echo $$ >> service.log` },
    });
    for (let run = 0; run < 3; run++) {
      await p.sh("echo $$ | tee -a service.log >> events.txt");
      expect((await p.work()).code).toBe(3);
    }
    expect(p.calls().length).toBe(3);
    p.write({ "settings.ini": "" });
    await p.completes();
  });

  test("nothing lost: a kill while a blocked task's check is run again keeps later work and a person's edits", async () => {
    const test = `[ ! -e T1.txt ] || { [ ! -e ask ] || ${once("hung", hang)}; echo "error: no settings"; exit 1; }`;
    const lines = "1\n2\n3\n4\n";
    const p = repository({
      plan: checklist("One", "Two"),
      files: { "shared.txt": `old\n${lines}`, "other.txt": "" },
      settings: { checks: { task: { test } } },
      agent: { T2: `${good}; sed -i.bak s/old/new/ shared.txt; rm shared.txt.bak` },
    });
    expect((await p.work()).code).toBe(3);
    p.write({ ask: "" });
    const run = p.start("work", "plan.md");
    await until(() => p.fromBox("hanging"), run);
    p.write({ "other.txt": "before the kill" });
    await run.kill();
    await until(() => isPastCrash(p));
    await p.sh("echo mine >> shared.txt");
    expect((await p.status()).hints[0]).toContain("Resume before you commit");

    const { code, stdout } = await p.work();
    expect([code, p.calls().length, p.read("shared.txt")]).toEqual([3, 4, `new\n${lines}mine\n`]);
    expect(p.git("status", "--porcelain", "--", "*.txt")).toBe(" M shared.txt");
    expect(stdout).toContain("so T1 stays blocked");
    await p.sh(/other.txt changed .* If the edit is yours: (.*)/.exec(stdout)[1]);
    expect(p.read("other.txt")).toBe("before the kill");
  });

  test("a stale lock is found before any call", async () => {
    const p = repository({ agent: { T1: say("never") } });
    p.write({ ".git/index.lock": "" });
    expect([(await p.work()).code, p.calls()]).toEqual([5, []]);
  });
});
