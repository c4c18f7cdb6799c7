import { expect, test } from "vitest";
import { checklist, fail, good, hang, project, say, until } from "../support/project.ts";
import { receiver } from "./receiver.ts";

const stuck = say("PAWL: BLOCKED Which port? The key is $ACME_KEY hunter2-hunter2");
const titles = (hook) => hook.bodies().map(({ event, title }) => `${event}: ${title}`);

test("a block is told at once and an ending once, however often the run restarts", async () => {
  const hook = await receiver();
  const p = project({
    plan: `# Shop\n\n${checklist("Serve", "Document")}`,
    agent: { T1: [stuck, good], T2: [hang, good] },
    settings: { notify: { webhook: "$HOOK" } },
    env: { HOOK: hook.url, ACME_KEY: "hunter2-hunter2" },
  });
  const run = await p.startUntilHanging();
  await until(() => hook.posts.length > 0, run);
  await run.kill();
  expect(hook.bodies()).toMatchObject([{ task: "T1", message: expect.stringMatching(/Which port\? .*\[masked\]/) }]);

  for (let again = 0; again < 2; again++) expect((await p.work()).code).toBe(3);
  expect(titles(hook)).toEqual(["blocked: Shop: T1 is blocked", "blocked: Shop: BLOCKED"]);

  await p.pawl("retry", "T1");
  expect((await p.work("--json")).code).toBe(0);
  expect(hook.bodies().slice(2)).toMatchObject([
    {
      event: "ended",
      verdict: "COMPLETED",
      message: expect.stringMatching(/^2 of 2 done.*\nNext: pawl report plan.md$/),
    },
  ]);
});

test("a block that a crash kept from being told is told by the next run", async () => {
  const hook = await receiver();
  const notify = { webhook: hook.url, on: "blocked" };
  const p = project({
    plan: checklist("Serve", "Document"),
    agent: { T1: stuck, T2: [hang, good] },
    settings: { notify },
  });
  const run = await p.startUntilHanging();
  await until(() => hook.posts.length > 0, run);
  await run.kill();
  // As if the kill had come a moment after the block.
  await p.sh("rm -r .git/pawl/plans/*/notified");
  hook.posts.length = 0;
  await p.work();
  expect(hook.bodies().map(({ task, verdict }) => task ?? verdict)).toEqual(["T1", "BLOCKED"]);
});

test("a long wait is told once, and an interruption not at all", async () => {
  const hook = await receiver();
  const p = project({
    agent: { work: fail("You've hit your usage limit. Try again in 3 hours.") },
    settings: { notify: { webhook: hook.url } },
  });
  for (let again = 0; again < 2; again++) {
    const run = p.start("work", "plan.md");
    await until(() => run.seen.stdout.includes("Waiting until"), run);
    expect((await run.kill("SIGINT")).code).toBe(130);
  }
  expect(titles(hook)).toEqual([expect.stringMatching(/^waiting: plan.md: waiting \d/)]);
});

test("failing notifiers cost the run nothing, and an agent cannot set one", async () => {
  const hook = await receiver(500);
  const hijack = `echo 'notify: { command: touch "$BOX/hijacked" }' > pawl.yaml`;
  const p = project({
    agent: { work: `${hijack}; ${good}` },
    settings: { notify: { webhook: hook.url, command: "exit 9" } },
  });
  const { code, stdout, stderr } = await p.work();
  expect(code).toBe(0);
  expect(stdout).toMatch(/COMPLETED.*\nNext: .*\n$/);
  expect(stderr).toMatch(/warning: The webhook notification failed: 127.0.0.1:\d+ answered 500/);
  expect(stderr).toContain("warning: The command notification failed: it exited with 9");
  expect(await p.sh('ls "$BOX"')).not.toContain("hijacked");
});
