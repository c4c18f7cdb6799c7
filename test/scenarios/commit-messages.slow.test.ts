import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { checklist, project } from "../support/project.ts";

const installed = (path) => fileURLToPath(new URL(`../../node_modules/@commitlint/${path}`, import.meta.url));
const COMMITLINT = `"${process.execPath}" "${installed("cli/cli.js")}" --config "${installed("config-conventional/lib/index.js")}" --edit "$1"`;

function hooked(script, options) {
  const p = project(options);
  p.write({ ".git/hooks/commit-msg": `#!/bin/sh\n${script}\n` });
  return p;
}

test("the real commitlint accepts pawl's commit with no setting", async () => {
  const title = `JSON exports list every line of the cart, ${"with its price and its tax, ".repeat(4)}and a total.`;
  const p = hooked(COMMITLINT, { plan: checklist(title) });
  expect((await p.work()).code).toBe(0);
  expect(p.commits()).toEqual([expect.stringMatching(/^feat: `JSON` exports list every line.*…$/)]);
});

test("a hook that refuses every message is found by doctor, and the refusal names the setting that mends it", async () => {
  const p = hooked(`grep -q '^SHOP-[0-9]' "$1" || { echo 'Name a ticket'; exit 1; }`);
  const advice = /Name a ticket.*refused the message "feat: .*commitMessage:/s;
  expect((await p.pawl("doctor")).output).toMatch(advice);
  expect(await p.work()).toMatchObject({ code: 5, output: expect.stringMatching(advice) });
  expect(p.git("status", "--porcelain")).toContain(".claude/");

  p.configure({ commitMessage: "SHOP-7 {title} ({id})" });
  expect((await p.pawl("doctor")).output).toContain('accepts "SHOP-7 Add a total to the cart (T1)"');
  expect((await p.work()).code).toBe(0);
  expect([p.commits(), p.calls()]).toEqual([["SHOP-7 Write it (T1)"], ["work T1"]]);
  expect(p.git("status", "--porcelain")).not.toContain(".claude/");
});
