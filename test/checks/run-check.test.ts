import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { globMatcher } from "../../src/checks/globs.ts";
import { checked } from "./running.ts";

const filesNamed = (names) => Object.fromEntries(names.map((name) => [name, "text"]));
const outputOf = ({ result }) => readFileSync(result.log, "utf8");

describe("{files}", () => {
  const ODD = ["a b.js", "$(touch made).js", "`touch made`.js", "it's.js", '"; touch made; ".js', "*.js", "é\n.js"];

  test.for(["{files}", '"{files}"', "'{files}'"])("as %s, gives each name as one argument", async (placeholder) => {
    const project = checked(filesNamed(ODD));
    await project.run(`printf '%s\\0' ${placeholder} > seen`, ODD);
    expect(readFileSync(join(project.root, "seen"), "utf8")).toBe(`${ODD.join("\0")}\0`);
    expect(existsSync(join(project.root, "made"))).toBe(false);
  });

  test("inside a longer string, passes plain names and refuses others", async () => {
    const project = checked(filesNamed(["a.js", "b.js", ...ODD]));
    expect(outputOf(await project.run("sh -c 'echo {files}'", ["a.js", "b.js"]))).toBe("a.js b.js\n");
    expect((await project.run("sh -c 'echo {files}'", ODD)).result.diagnosis.kind).toBe("unsafe-name");
  });

  test("holds the paths that exist and match, from the check's folder, and none looks like an option", async () => {
    const names = ["web/a.js", "web/-rf.js", "web/a.css"];
    const check = { run: "echo {files}", when: ["*.js"], dir: "web" };
    expect(outputOf(await checked(filesNamed(names)).run(check, [...names, "web/gone.js"]))).toBe("a.js ./-rf.js\n");
  });

  test("too many for one command line are all passed, in batches", async () => {
    const names = Array.from({ length: 700 }, (_, index) => `${"n".repeat(200)}${index}`);
    const project = checked();
    project.write(filesNamed(names));
    await project.run("printf '%s\\n' {files} >> seen", names);
    expect(readFileSync(join(project.root, "seen"), "utf8")).toBe(`${names.join("\n")}\n`);
  });
});

test.for([
  [{ run: "false {files}" }, ["deleted.js"], false, "skipped"],
  [{ run: "false {tests}" }, ["a.js"], true, "skipped"],
  [{ run: "false", when: ["*.ex"] }, ["a.js"], false, "skipped"],
  [{ run: "false", when: ["*.js"] }, ["deleted.js"], false, "failed"],
  [{ run: "false", when: ["*.ex"] }, [], true, "failed"],
  [{ run: "false", when: ["*.ex"], changesOnly: true }, [], true, "skipped"],
])("%j after %j, with everything %s, is %s", async ([check, changed, everything, status]) => {
  expect((await checked({ "a.js": "" }).run(check, changed, { everything })).result.status).toBe(status);
});

test("a pass says whether it covers the change", async () => {
  const { run } = checked();
  expect((await run({ run: "true", covers: ["*.js"] }, ["src/a.js"])).result.covers).toBe(true);
  expect((await run({ run: "true", covers: ["*.js"] }, ["README.md"])).result.covers).toBe(false);
});

test.for([
  ["no-such-program-here", {}, "missing-program"],
  ["./no-such-script", {}, "missing-file"],
  ["./a.js", {}, "permission"],
  ["sleep 600", { timeoutMs: 50 }, "timeout"],
  ["kill -KILL $$", {}, "check-failure"],
  [{ run: "true", dir: "nowhere" }, {}, "unstartable"],
])("%j fails as $2", async ([check, context, kind]) => {
  expect((await checked({ "a.js": "" }).run(check, [], context)).result.diagnosis.kind).toBe(kind);
});

test("a secret reaches neither the error nor the log", async () => {
  const outcome = await checked().run("echo 'Error: wrong password hunter2' >&2; false");
  expect(outcome.result.diagnosis.error).toBe("Error: wrong password ***");
  expect(outputOf(outcome)).not.toContain("hunter2");
});

test("an interrupted check has no result", async () => {
  expect(await checked().run("sleep 600", [], { signal: AbortSignal.timeout(50) })).toBe("interrupted");
});

test.for([
  [["*.js"], "a/.b/c.js", true],
  [["src"], "src/a/b.js", true],
  [["./src/"], "src/a.js", true],
  [["src/*.js"], "src/a/b.js", false],
  [["/src"], "web/src/a.js", false],
  [["**/*.js", "!vendor"], "vendor/a.js", false],
  [["!*.md"], "a.js", true],
  [[], "a.js", false],
])("the globs %j on %s give %s", ([globs, path, expected]) => {
  expect(globMatcher(globs)(path)).toBe(expected);
});
