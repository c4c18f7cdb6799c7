import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { toProgress } from "../../src/ledger/progress.ts";
import { project } from "../support/project.ts";

const fixture = (name) => readFileSync(new URL(`format-1/${name}`, import.meta.url), "utf8");

test("a run of format 1 goes on in another repository, from its plan and progress.md alone", async () => {
  const p = project({ plan: fixture("plan.md"), planPath: ".claude/plans/demo/plan.md" });
  const entries = fixture("ledger.jsonl")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  p.write({ ".claude/plans/demo/progress.md": entries.map((entry) => toProgress(entry)).join("") });
  expect((await p.pawl("retry", "P2-T1")).code).toBe(0);
  const run = await p.work();
  expect([run.code, p.calls()], run.output).toEqual([0, ["work P2-T1"]]);
  expect((await p.tasks())["P2-T1"]).toBe("done 3 checked");
  expect((await p.events()).slice(0, entries.length)).toEqual(entries);
});
