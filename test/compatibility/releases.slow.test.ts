// What each release left on users' disks, and offered to their programs, against this build. record.mjs makes the samples.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { program } from "../../src/cli/program.ts";
import { distFile } from "../support/built.ts";
import { eventsOf, statusOf } from "../support/library.ts";
import { startPawl } from "../support/project.ts";
import { outcomeOf } from "./outcome.mjs";
import { RELEASES, samplesOf, stored, unpack } from "./samples.ts";

const parseLines = (text) => JSON.parse(`[${text.trimEnd().split("\n")}]`);

/** Each path in a JSON value, with the type of what is there: `.tasks[].id string`. Tree ids that are keys are left out. */
function shapeOf(value, path) {
  if (Array.isArray(value)) return [`${path} array`, ...value.flatMap((item) => shapeOf(item, `${path}[]`))];
  if (value === null) return [path];
  if (typeof value !== "object") return [path, `${path} ${typeof value}`];
  return Object.entries(value).flatMap(([key, inner]) =>
    /^\w{40}$/.test(key) ? [] : shapeOf(inner, `${path}.${key}`),
  );
}

const shapesOf = (events) => new Set(events.flatMap((event) => shapeOf(event, event.type)));
const missing = (wanted, found) => [...wanted].filter((each) => !new Set(found).has(each));

/** Advice is prose for people, and may be reworded. */
const withoutAdvice = (status) =>
  JSON.parse(JSON.stringify(status, (key, value) => (key === "suggestions" ? undefined : value)));

describe.each(RELEASES)("what pawl %s left", (release) => {
  test.each(samplesOf(release))("%s opens whole, and finishes as that release finished it", async (name) => {
    const { args, left, finished } = stored(release, name);
    const sample = unpack(release, name);
    const [ledger, progress] = [sample.ledger, sample.progress].map((path) => readFileSync(path, "utf8"));
    const refs = sample.git("for-each-ref", "--format=%(objectname)", "refs/pawl").split("\n");
    expect(await eventsOf(sample)).toEqual(parseLines(ledger));
    expect(await statusOf(sample)).toMatchObject(withoutAdvice(left));

    const run = await startPawl(args, sample).ended;
    // A completed run now keeps its notes out of `git status`.
    const uncommitted = finished.uncommitted.filter((line) => finished.code !== 0 || line !== "?? .claude/");
    expect(outcomeOf(sample, run.code, await statusOf(sample)), run.stderr).toEqual({ ...finished, uncommitted });
    // Nothing that it stored is rewritten, and all that its refs kept is still kept.
    expect(readFileSync(sample.ledger, "utf8").slice(0, ledger.length)).toBe(ledger);
    expect(readFileSync(sample.progress, "utf8").slice(0, progress.length)).toBe(progress);
    expect(sample.git("rev-list", ...refs, "--not", "--glob=refs/pawl")).toBe("");
  });

  test("its refs give a blocked task's work back, and its progress.md stands in for the ledger", async () => {
    const sample = unpack(release, "blocked");
    const events = await eventsOf(sample);
    rmSync(sample.ledger);
    expect(await eventsOf(sample)).toEqual(events);
    expect((await startPawl(["restore", "P2-T1"], sample).ended).code).toBe(0);
    expect(readFileSync(join(sample.root, "P2-T1.txt"), "utf8")).toBe("BROKEN\n");
  });
});

describe.each(RELEASES)("what pawl %s offered", (release) => {
  const { commands, values, types } = stored(release, "interface");

  test("every command has its flags, and each flag still takes a value or none", () => {
    const unnamed = (flag) => flag.replace(/^-\w, /, "").replace(/([<[]).*/, "$1");
    const offered = program().commands.flatMap((command) => [
      command.name(),
      ...command.options.map(({ flags }) => `${command.name()} ${unnamed(flags)}`),
    ]);
    const wanted = Object.entries(commands).flatMap(([name, flags]) => [
      name,
      ...flags.map((flag) => `${name} ${unnamed(flag)}`),
    ]);
    expect([wanted.length > 100, missing(wanted, offered)]).toEqual([true, []]);
  });

  test("the library has its functions and types", async () => {
    expect(missing(values, Object.keys(await import(distFile("index.js"))))).toEqual([]);
    const source = readFileSync(new URL("../../src/entries/index.ts", import.meta.url), "utf8");
    expect(missing(types, source.match(/\w+(?=,| \})/g))).toEqual([]);
  });

  test("the same plan gives events and a status with every field that they had", async () => {
    const sample = unpack(release, "blocked");
    const { args, left } = stored(release, "blocked");
    const events = await eventsOf(sample);
    sample.git("reset", "--hard", sample.git("rev-list", "--max-parents=0", "HEAD"));
    for (const path of [".git/pawl", ".git/refs/pawl", ".claude"]) rmSync(join(sample.root, path), { recursive: true });

    const run = await startPawl(args, sample).ended;
    expect(missing(shapesOf(events), shapesOf(parseLines(run.stdout)))).toEqual([]);
    const status = await startPawl(["status", "--json"], sample).ended;
    expect(missing(shapeOf(left, ""), shapeOf(JSON.parse(status.stdout), ""))).toEqual([]);
  });
});
