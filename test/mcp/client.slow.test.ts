// The MCP SDK's client, over stdio, against the built `pawl mcp`.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished, test } from "vitest";
import { distFile } from "../support/built.ts";
import { bad, checklist, good, hang, isAlive, phases, project, until } from "../support/project.ts";

async function connect({ root, env }) {
  const client = new Client({ name: "test", version: "1" });
  const args = [distFile("pawl.js"), "mcp"];
  const transport = new StdioClientTransport({ command: process.execPath, args, cwd: root, env });
  await client.connect(transport);
  const { pid } = transport;
  const leave = async () => {
    await client.close();
    await until(() => !isAlive(pid));
  };
  onTestFinished(leave);
  /** The tool's text, after "error: " if it refused. */
  const call = async (name, input = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: input }, undefined, { timeout: 170_000 });
    return `${isError ? "error: " : ""}${content[0].text}`;
  };
  return { client, call, leave };
}

test("earned ticks: a client completes a plan, through a refusal, a dead end, a search and a block", async () => {
  const p = project({
    plan: phases(2, 1),
    planPath: ".claude/plans/demo/plan.md",
    files: { ".claude/solutions/comma.md": "A trailing comma breaks the parser.\n" },
    settings: { review: "final" },
  });
  const { client, call } = await connect(p);
  const tools = (await client.listTools()).tools.map(({ name }) => name);
  expect(tools).toEqual(["status", "next_task", "submit", "block", "prove", "dead_end", "search_solutions"]);
  expect(JSON.parse(await call("status")).verdict).toBe("PENDING");
  expect(JSON.parse(await call("prove", { base: "HEAD" }))).toMatchObject({ verdict: "NO_SOURCE", proof: null });
  expect(await call("submit")).toMatch(/^error: No task is open[\s\S]*next_task/);

  expect(await call("next_task")).toContain("Write part 1.1");
  expect(await call("next_task")).toContain("Write part 1.1");
  p.write({ "a.txt": "BROKEN: trailing comma\n" });
  expect(await call("submit")).toContain("error: BROKEN: trailing comma");
  expect(p.plan()).not.toContain("[x]");
  expect(await call("search_solutions", { query: "trailing comma" })).toContain("breaks the parser");
  expect(await call("search_solutions", { query: "zebras" })).toBe("No solution matches.");
  await call("dead_end", { tried: "A regex", why: "Commas nest." });
  p.write({ "a.txt": "fine\n" });
  expect(await call("submit", { note: "uses a parser" })).toMatch(/P1-T1 done[\s\S]*next_task/);
  expect(p.plan()).toContain("- [x] [P1-T1] Write part 1.1 — uses a parser");

  expect(await call("next_task")).toMatch(/Write part 1\.2[\s\S]*Commas nest/);
  p.write({ "half.txt": "half\n" });
  expect(await call("block", { reason: "Which port?" })).toContain("Which port?");
  expect(p.read("half.txt")).toBeUndefined();
  expect(await call("next_task")).toContain("Write part 2.1");
  p.write({ "c.txt": "fine\n" });
  expect(await call("submit")).toContain("BLOCKED: 2 of 3");

  await p.pawl("retry", "P1-T2", "Port 81");
  expect(await call("next_task")).toContain("Port 81");
  p.write({ "b.txt": "fine\n" });
  expect(await call("submit")).toContain("COMPLETED: 3 of 3");
  const { tasks } = JSON.parse(await call("status"));
  expect(tasks.map(({ state, attempts }) => `${state} ${attempts}`)).toEqual(["done 2", "done 2", "done 1"]);
  // The finished work is reviewed at the block, and the rest at the end.
  expect(p.calls()).toEqual(["review", "review"]);
  // The answer to a question brings back the work that was done before it.
  expect(p.git("ls-files", "*.txt")).toBe("a.txt\nb.txt\nc.txt\nhalf.txt");
});

test("a plan begun by hand is finished unattended, on the partial work", async () => {
  const p = project({ plan: checklist("One", "Two"), agent: { T2: `test -e half && ${good}` } });
  const { call, leave } = await connect(p);
  await call("next_task", { plan: "plan.md" });
  p.write({ "T1.txt": "fine\n" });
  await call("submit");
  expect(await call("next_task")).toContain("Two");
  p.write({ half: "" });
  expect((await p.work()).code).toBe(6);
  await leave();

  expect((await p.work()).code).toBe(0);
  expect([p.calls(), p.commits()]).toEqual([["work T2"], ["One", "Two"]]);
  expect(await p.tasks()).toEqual({ T1: "done 1 checked", T2: "done 1 checked" });
});

test("a plan begun unattended is finished by hand, with the attempts so far", async () => {
  const p = project({ plan: checklist("One", "Two"), agent: { T2: [bad("no comma"), hang] } });
  const run = await p.startUntilHanging();
  const { call } = await connect(p);
  expect(await call("next_task")).toMatch(/^error: Another pawl/);
  await run.kill("SIGINT");

  expect(await call("next_task")).toMatch(/Two[\s\S]*BROKEN: no comma/);
  p.write({ "T2.txt": "fine\n" });
  expect(await call("submit")).toContain("COMPLETED: 2 of 2");
  expect([p.calls(), p.commits()]).toEqual([
    ["work T1", "work T2", "work T2"],
    ["One", "Two"],
  ]);
  expect(await p.tasks()).toEqual({ T1: "done 1 checked", T2: "done 2 checked" });
});

test("after a block, the client is sent on to the next task", async () => {
  const { call } = await connect(project({ plan: checklist("One", "Two") }));
  await call("next_task");
  expect(await call("block", { reason: "No idea." })).toMatch(/Call next_task to go on\.$/);
});
