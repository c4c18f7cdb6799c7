import { describe, expect, test } from "vitest";
import { lacks } from "../support/programs.ts";
import { bad, CHECK, checklist, fail, good, pause, project, until } from "../support/project.ts";
import { terminal } from "./tmux.ts";

const BAR = /[━─]{4,}/g;
const times = (text, pattern) => text.match(pattern)?.length ?? 0;

describe.skipIf(lacks("tmux"))("the live view", () => {
  test("follows a run, survives a resize and Ctrl-Z, and leaves only the log and the verdict", async () => {
    const slow =
      'if [ -e "$BOX/released" ] && [ -e T2.txt ]; then until [ -e "$BOX/checked" ]; do sleep 0.05; done; fi';
    const p = project({
      plan: checklist(
        "First",
        "Second \x1b]0;owned\x07\x1b[2Jpart, 日本語の題名, with a title that is too long for a narrow window",
        "Third",
      ),
      agent: { T2: [bad(), `${pause}; ${good}`] },
      settings: { checks: { task: { lint: CHECK, suite: slow } } },
    });
    const t = terminal(p);
    t.run("pawl work plan.md");
    const working = await t.shows(/T2 Second part, .* attempt 2 · 0:\d\d\n {2}.* at work$/);
    expect(working).toMatch(/\n━+─+ {2}1 of 3 done · 0:\d\d so far · (under|about) .* left\n/);
    expect(working).toContain("✓ T1 done");
    expect(t.text("-e")).toMatch(/\[32m(.\[49m)?━/);

    t.resize(36);
    const narrow = await t.shows(
      /\n━+─+ {2}1 of 3 done\n.*so far.*\n. T2 Second part, 日本語の題名, .*…\n {2}attempt 2 · 0:\d\d\n.*$/,
    );
    expect(times(narrow, BAR)).toBe(1);
    t.resize(100);
    await t.shows(/1 of 3 done · /);

    for (const errand of ["first", "second"]) {
      t.press("C-z");
      await t.shows(/Stopped.*\n(.*\n)*\$$/);
      // Longer than a frame, so that one is overdue at `fg`.
      t.run(`sleep 0.3; echo ${errand} errand; fg`);
      await t.shows(new RegExp(`\n${errand} errand\n[^]* at work$`));
    }
    p.release();
    await t.shows(/\n {2}✓ lint \d+m?s {2}. suite$/);
    await p.sh('touch "$BOX/checked"');
    const ended = await t.shows(/\nexit 0\n\$$/);
    expect(ended).not.toMatch(BAR);
    expect(ended).toMatch(/✓ T1 done.*Stopped.*\nfirst errand\n.*Stopped.*\nsecond errand\n/s);
    expect(ended).toMatch(/\n\nCOMPLETED: 3 of 3 done\..*\nNext: pawl report plan.md\nexit 0/);
    expect(ended).toMatch(/^\$ pawl work plan.md/);
  });

  test("erases nothing of the shell's after a stop that it could not see coming", async () => {
    const p = project({ agent: { work: `${pause}; ${good}` } });
    const t = terminal(p);
    t.run(`sh -c 'echo $$ > "$BOX/pid"; exec pawl work plan.md'`);
    await t.shows(/ at work$/);
    process.kill(Number(p.fromBox("pid")), "SIGSTOP");
    await t.shows(/Stopped/);
    t.run("sleep 0.3; echo an errand; fg");
    p.release();
    expect(await t.shows(/\nexit 0\n\$$/)).toMatch(/Stopped.*\nan errand.*COMPLETED/s);
  });

  test("counts down a wait, without colour under NO_COLOR, and ends on Ctrl-C with the next command", async () => {
    const p = project({ agent: { work: fail("API Error: 529 overloaded") }, settings: { limits: { backoff: "50m" } } });
    const t = terminal(p, { more: { NO_COLOR: "1" } });
    t.run("pawl work plan.md");
    const [, left] = /Resuming in (\d+:\d\d) · .* cannot reach its provider$/.exec(await t.shows(/Resuming in/));
    const later = await t.shows(new RegExp(`Resuming in (?!${left})`));
    expect(/Resuming in (\S+)/.exec(later)[1] < left).toBe(true);
    expect(t.text("-e")).not.toContain("\x1b");

    t.press("C-c");
    const ended = await t.shows(/\nINTERRUPTED: 0 of 1 done.*\nNext: pawl work plan.md\nexit 130/);
    expect(ended).not.toMatch(/Resuming in|so far/);
  });

  test("gives way to plain lines in CI and in a pipe", async () => {
    for (const command of ["CI=true pawl work plan.md", "pawl work plan.md | cat"]) {
      const p = project({ agent: { work: `${pause}; ${good}` } });
      const t = terminal(p);
      t.run(command);
      await until(() => p.fromBox("hanging"));
      expect(await t.shows(/▸ T1 Write it$/)).not.toMatch(BAR);
      p.release();
      await t.shows(/\nexit 0/);
    }
  });
});
