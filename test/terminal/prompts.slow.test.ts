import { describe, expect, test } from "vitest";
import { FEATURE, feature } from "../support/lifecycle.ts";
import { lacks } from "../support/programs.ts";
import { checklist, good, project, say } from "../support/project.ts";
import { terminal } from "./tmux.ts";

describe.skipIf(lacks("tmux"))("in a terminal, pawl asks", () => {
  test("which plan is meant, and what to do with the tasks before --from", async () => {
    const p = project({
      planPath: ".claude/plans/one/plan.md",
      files: { ".claude/plans/two/plan.md": checklist("Early", "Late") },
    });
    const t = terminal(p);
    t.run("pawl work --from T2");
    const listed = await t.shows(/Which plan\?(.*\n){3}/);
    if (!/● .*two/.test(listed)) t.press("Down");
    await t.shows(/● .*two/);
    t.press("Enter");
    await t.shows(/Earlier tasks are still open: T1(.*\n)+.*Do them first/);
    t.press("Down", "Enter");
    await t.shows(/COMPLETED: 2 of 2 done(.*\n)+exit 0/);
    expect(p.calls()).toEqual(["work T1", "work T2"]);
    expect(p.plan()).toContain("[ ]");
  });

  test("whether to add boxes, and starts nothing when the answer is no", async () => {
    const plan = "# Plan\n\n1. Write the parser\n2. Write the printer\n";
    const p = project({ plan });
    const t = terminal(p);
    t.run("pawl work plan.md");
    await t.shows(/Yes \/ . No/);
    t.press("n");
    await t.shows(/exit 2\n\$$/);
    expect(p.plan()).toBe(plan);

    t.run("pawl work plan.md");
    await t.shows(/exit 2(.*\n)+.*Yes \/ . No/);
    t.press("Enter");
    await t.shows(/COMPLETED: 2 of 2 done(.*\n)+exit 0/);
    expect(p.plan()).toMatch(/\[x\] Write the parser/);
  });

  test("at each gate, where a draft can be sent back or edited before it is approved", async () => {
    const p = feature({ env: { EDITOR: "sed -i.old s/Write.the.greeting/Greet/" } });
    const t = terminal(p);
    const choose = async (gate, times, ups) => {
      await t.shows(new RegExp(`(The ${gate} is ready[\\s\\S]*){${times}}● Decide later`));
      t.press(...Array(ups).fill("Up"), "Enter");
    };
    t.run(`pawl full "${FEATURE}"`);
    await choose("discovery", 1, 2);
    await t.shows(/What should change/);
    t.type("Look at the footer");
    t.press("Enter");
    await choose("discovery", 2, 3);
    await choose("plan", 1, 1);
    await choose("plan", 2, 3);

    await t.shows(/COMPLETED: 1 of 1 done(.*\n)+exit 0/);
    expect(p.prompt(2)).toContain("Look at the footer");
    expect((await p.status()).tasks[0].title).toBe("Greet");
  });

  test("about each blocker once nothing else can run, and passes the hint on", async () => {
    const stuck = say("PAWL: BLOCKED Which port?");
    const p = project({ plan: checklist("Serve", "Deploy", "Document"), agent: { T1: [stuck, good], T2: stuck } });
    const t = terminal(p);
    t.run("pawl work plan.md");
    expect(await t.shows(/T1 Serve is blocked\.(.*\n)+.*● Stop here/)).toContain("T3 done");
    t.press("Down", "Enter");
    await t.shows(/◆ +Which port\?/);
    t.type("Use port 8080");
    t.press("Enter");
    await t.shows(/T2 Deploy is blocked\.(.*\n)+.*● Stop here/);
    t.press("Up", "Enter");

    const ended = await t.shows(/exit 3\n\$$/);
    expect(ended).toMatch(
      /BLOCKED: 2 of 3 done, 1 skipped\..*\nhint: A skip .*\nhint: The final checks [^:]*\nNext: .*\nexit 3/,
    );
    expect(p.prompt(4)).toContain("Use port 8080");
  });

  test("until the answer comes from elsewhere, and then goes on", async () => {
    const p = project({ agent: { T1: [say("PAWL: BLOCKED Which port?"), good] } });
    const t = terminal(p);
    t.run("pawl work plan.md");
    await t.shows(/T1 Write it is blocked/);
    await p.pawl("retry", "T1", "Use port 8080");
    expect(await t.shows(/exit 0\n\$$/)).toContain("That was decided elsewhere.");
  });
});
