import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { globMatcher } from "../../src/checks/globs.ts";
import { detectChecks } from "../../src/profiles/detect.ts";
import { readSettings } from "../../src/settings/read.ts";
import { configuredChecks, DEFAULT_LIMITS, limitsOf } from "../../src/settings/resolve.ts";
import { jsonSchema, settingsTemplate } from "../../src/settings/template.ts";
import { STACKS, under } from "../profiles/projects.ts";
import { startPawl } from "../support/project.ts";
import { gitRepo } from "../support/scratch.ts";

const SCHEMA = jsonSchema();
const accepts = new Ajv({ strict: false, validateFormats: false }).compile(JSON.parse(SCHEMA));

test("init writes what is detected, with a schema that accepts it, and never overwrites", async () => {
  const repo = gitRepo({
    "package.json": JSON.stringify({ scripts: { test: "node --test", lint: "node lint.js" } }),
    "a.test.js": "",
  });
  const pawl = (...args) => startPawl(args, repo).ended;
  const read = (path) => repo.git("grep", "--no-index", "-h", "", "--", path);

  const printed = (await pawl("init", "--print")).stdout;
  expect(repo.git("status", "--porcelain")).toBe("");
  const { code, stdout } = await pawl("init");
  const text = read("pawl.yaml");
  expect(code).toBe(0);
  expect(stdout).toContain(readSettings(text).sandbox ? "is turned on" : "The sandbox is off. ");
  expect(text).toContain(printed.trimEnd());
  const commands = Object.values(readSettings(text).checks).flatMap((tier) =>
    Object.values(tier).map(({ run }) => run),
  );
  expect(commands).toEqual(expect.arrayContaining([expect.stringMatching(/lint/), expect.stringMatching(/test/)]));
  expect([read(/\$schema=(.*)/.exec(text)[1]), accepts(parse(text))]).toEqual([SCHEMA.trimEnd(), true]);

  repo.write({ "pawl.yaml": "review: never\n" });
  expect(await pawl("init")).toMatchObject({ code: 2, stderr: expect.stringContaining("init --print") });
  expect(read("pawl.yaml")).toBe("review: never");
});

test("init --add-boxes makes a plan of steps that have none", async () => {
  const repo = gitRepo({ "plan.md": "# Plan\n\n## Tasks\n\n1. Write it\n2. Ship it\n" });
  const pawl = (...args) => startPawl(args, repo).ended;
  expect(await pawl("status", "plan.md")).toMatchObject({ code: 2, stderr: expect.stringContaining("--add-boxes") });
  expect((await pawl("init", "--add-boxes", "plan.md")).stdout).toContain("Added boxes for 2 tasks");
  const { tasks } = JSON.parse((await pawl("status", "plan.md", "--json")).stdout);
  expect(tasks.map(({ title }) => title)).toEqual(["Write it", "Ship it"]);
});

test.each([
  ...Object.entries(STACKS),
  ["a monorepo", { files: { ...under("api", STACKS.go.files), ...under("web", STACKS.node.files) } }],
])("the checks of %s read back as they were detected", async (_, { files }) => {
  const { root, env } = gitRepo(files);
  const checks = await detectChecks(root, env);
  const meaning = ({ run, fix, when, covers, dir, tier, suite, changesOnly }) =>
    JSON.stringify([
      tier,
      suite,
      changesOnly,
      run,
      fix,
      when,
      dir,
      Object.keys(files).filter(globMatcher(covers ?? when ?? ["**"])),
    ]);
  const written = configuredChecks(readSettings(settingsTemplate({ checks })));
  expect(written.length).toBeGreaterThan(0);
  expect(written.map(meaning).sort()).toEqual(checks.map(meaning).sort());
});

test("the template's commented settings are valid, and its defaults are the defaults", () => {
  const text = settingsTemplate({ checks: [] }).replace(/^# (?=[a-z]+:| {2})/gm, "");
  const settings = readSettings(text);
  expect(Object.keys(parse(text))).toEqual(expect.arrayContaining(["agent", "roles", "checks", "limits", "setup"]));
  expect([limitsOf(settings), settings.review, settings.commit]).toEqual([DEFAULT_LIMITS, "phase", "phase"]);
});

test.each([
  ["agent: [claude, { command: [sh, -c, 5] }, { acp: [agent], model: big }]", true],
  ["checks: { task: { a: make, b: { run: make, when: '*.c' } }, final: }", true],
  ["limits: { retries: 0, backoff: 0, idle: 1h 30m }", true],
  ["retrys: 1", false],
  ["agent: hal", false],
  ["limits: { idle: soon }", false],
  ["limits: { retries: -1 }", false],
  ["checks: { task: { a: { fix: make } } }", false],
])("the schema and pawl agree on %s", (yaml, isValid) => {
  expect(accepts(parse(yaml))).toBe(isValid);
  if (isValid) readSettings(yaml);
  else expect(() => readSettings(yaml)).toThrow("pawl.yaml:1");
});
