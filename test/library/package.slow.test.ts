// A program of its own imports "pawl", as an installed package, by way of the real package.json.
import { execFile } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { distFile } from "../support/built.ts";
import { bad, checklist, good, hang, isAlive, project } from "../support/project.ts";
import { scratch, writeFiles } from "../support/scratch.ts";

/** Runs `code` away from the repository, and gives the JSON that it prints, which must be all that is printed. */
async function program({ root, env }, code) {
  const dir = scratch();
  const head = `import * as pawl from "pawl";\nconst address = { plan: "plan.md", cwd: ${JSON.stringify(root)} };`;
  writeFiles(dir, { "main.mjs": `${head}\n${code}`, "node_modules/pawl/package.json": readFileSync("package.json") });
  symlinkSync(distFile("."), join(dir, "node_modules/pawl/dist"));
  const { stdout, stderr } = await promisify(execFile)(process.execPath, ["main.mjs"], { cwd: dir, env });
  expect(stderr).toBe("");
  return JSON.parse(stdout);
}

test("work() yields the ledger's events and returns the status, and a decision lets it go on", async () => {
  const p = project({ plan: checklist("One", "Two"), agent: { T2: [bad(), good] } });
  const { events, first, stored, second } = await program(
    p,
    `const run = pawl.work({ ...address, maxRetries: 0 });
    const events = [];
    let step;
    while (!(step = await run.next()).done) events.push(step.value);
    const stored = await pawl.history(address);
    await pawl.decide({ kind: "retry", task: "T2" }, address);
    await pawl.runPlan(address);
    console.log(JSON.stringify({ events, first: step.value, stored, second: await pawl.status(address) }));`,
  );
  expect(events).toEqual(stored);
  expect(events.filter(({ type }) => type === "task-done")).toMatchObject([{ task: "T1" }]);
  expect([first.verdict, second.verdict]).toEqual(["BLOCKED", "COMPLETED"]);
  expect([p.calls(), p.commits()]).toEqual([
    ["work T1", "work T2", "work T2"],
    ["One", "Two"],
  ]);
});

test("no strays: leaving the loop interrupts the run, and frees the lock", async () => {
  const p = project({ agent: { T1: [hang, good] } });
  const verdicts = await program(
    p,
    `import { statSync } from "node:fs";
    import { setTimeout } from "node:timers/promises";
    for await (const { type } of pawl.work(address)) {
      if (type !== "call-started") continue;
      while (!statSync(process.env.BOX + "/hanging", { throwIfNoEntry: false })?.size) await setTimeout(20);
      break;
    }
    console.log(JSON.stringify([(await pawl.status(address)).verdict, (await pawl.runPlan(address)).verdict]));`,
  );
  expect([verdicts, isAlive(Number(p.fromBox("hanging")))]).toEqual([["INTERRUPTED", "COMPLETED"], false]);
  expect(p.calls()).toHaveLength(2);
});

test("bad input is thrown as a PawlError, with its fix", async () => {
  const code = `await pawl.work({ ...address, maxRetries: -1 }).next().catch((error) =>
    console.log(JSON.stringify([error instanceof pawl.PawlError, error.kind, error.hints.length > 0])));`;
  expect(await program(project(), code)).toEqual([true, "usage", true]);
});
