import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, hooked, tool } from "./hooked.ts";

const TEST = bash("npm test");
const memoryOf = ({ root }) => join(root, ".git/pawl/hooks/sessions/s.json");

function struckOut(call = TEST) {
  const hooks = hooked({ context: null });
  for (let strike = 0; strike < 3; strike++) hooks.failed(call);
  return hooks;
}

test("the fourth try is denied with the four pivots, however its flags are tweaked", () => {
  const { before, failed } = hooked({ context: null });
  failed(TEST);
  failed(bash("CI=1 npm test --silent 2>&1 | tail -20"));
  expect(before(TEST)).toBeUndefined();
  expect(failed(bash("timeout 60 npm test -- --retry 2"))).toContain("third strike");
  expect(before(TEST)).toMatch(/three times.*`npm test`.*1\. Switch.*2\. Break.*3\. Escalate.*4\. Delegate/s);
  expect(before(bash("npm test a.test.js"))).toBeUndefined();
  expect(before({ ...TEST, session_id: "other" })).toBeUndefined();
  expect(before({ ...TEST, agent_id: "subagent" })).toBeUndefined();
});

test.each([
  ["success on the target", ({ after }) => after(TEST)],
  ["another target", ({ failed }) => failed(bash("npm install"))],
  ["an edit", ({ after }) => after(tool("Edit", "a.js"))],
  [
    "a long pause",
    (hooks) =>
      writeFileSync(memoryOf(hooks), readFileSync(memoryOf(hooks), "utf8").replace(/"lastAt":\d+/, '"lastAt":1')),
  ],
])("strikes are reset by %s", (_, act) => {
  const hooks = struckOut();
  hooks.after(tool("Read", "a.js"));
  expect(hooks.before(TEST)).toContain("three times");
  act(hooks);
  expect(hooks.before(TEST)).toBeUndefined();
});

test("strikes are reset by another tool on the same target", () => {
  const { before, after } = struckOut(tool("Edit", "a.js"));
  expect(before(tool("Edit", "./a.js"))).toContain("three times");
  after(tool("Read", "a.js"));
  expect(before(tool("Edit", "a.js"))).toBeUndefined();
});

test.each([
  ["polling", bash("sleep 5; ./ready")],
  ["watching CI", bash("gh pr checks 7")],
  ["an interruption", { ...TEST, is_interrupt: true }],
  ["one call reported again", { ...TEST, tool_use_id: "same" }],
])("%s is no strike", (_, call) => {
  expect(struckOut(call).before(call)).toBeUndefined();
});

test("different scripts on stdin are different targets", () => {
  const { before } = struckOut(bash("python3 - <<EOF\none()\nEOF"));
  expect(before(bash("python3 - <<EOF\ntwo()\nEOF"))).toBeUndefined();
});

test("errors are consolidated from the second failure, across edits", () => {
  const { failed, after, before } = hooked({ files: { ".claude/solutions/widgets.md": "When frobnicate is missing" } });
  const fail = (name, line) => {
    after(tool("Edit", "a.ts"));
    return failed(TEST, `Exit code 2\nbuilding\na.ts(${line},1): error TS2304: Cannot find name '${name}'.`);
  };
  expect(fail("frobnicate", 1)).toBeUndefined();
  expect(fail("frobnicate", 9)).toMatch(
    /failed 2 times.*Error 1:\na\.ts.*Error 2: the same as error 1.*cause is untouched.*widgets\.md/s,
  );
  expect(fail("other", 9)).toContain("The error is new");
  expect(fail("frobnicate", 3)).toContain("An earlier error is back");
  expect(before(TEST)).toBeUndefined();
  after(TEST);
  expect(fail("frobnicate", 1)).toBeUndefined();
});

test("secrets are masked in what is stored and said", () => {
  const secret = "hunter2-hunter2";
  const hooks = hooked({ env: { DEPLOY_TOKEN: secret } });
  const fail = () => hooks.failed(bash(`deploy ${secret}`), `Error: ${secret} was refused`);
  fail();
  for (const text of [fail(), readFileSync(memoryOf(hooks), "utf8")]) {
    expect(text).toContain("[masked] was refused");
    expect(text).not.toContain(secret);
  }
});
