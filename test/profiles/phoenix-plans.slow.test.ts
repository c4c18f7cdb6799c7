import { describe, expect, test } from "vitest";
import { lacks } from "../support/programs.ts";
import { checklist, good, phases, project } from "../support/project.ts";
import { detecting, writing } from "./detecting.ts";
import { schemaFile, tidewaveStandIn, withStandIns } from "./phoenix-stand-ins.ts";
import { mixFile, STACKS } from "./projects.ts";

const { elixir } = STACKS;
const MIX = { "mix.exs": mixFile("shop") };

async function completes(p) {
  const run = await p.work();
  expect(run.code, run.output).toBe(0);
}

test("a route's brief reaches the worker, and its checklist the reviewer", async () => {
  const p = project({
    plan: "- [ ] [P1-T1][oban] Send mail\n- [ ] [P1-T2] Add a password field\n- [ ] [P1-T3][direct] Move a schema\n",
    files: { ...MIX, ".claude/agents/security-analyzer.md": "---\nname: x\n---\nAsk Vault for every secret.\n" },
    settings: { review: "final" },
  });
  await completes(p);
  expect(p.prompt(1)).toMatch(/oban-specialist.*A job can run twice/s);
  expect(p.prompt(2)).toMatch(/security-analyzer\s+Ask Vault for every secret/);
  expect(p.prompt(3)).not.toContain("specialist");
  expect(p.prompt(4)).toContain("perform/1 matches its arguments by string keys.");
});

test("a route of the user's has its own agent, and its command can fail the attempt", async () => {
  const verify = "test -e shot.png || { echo 'error: no screenshot'; false; }";
  const p = project({
    plan: checklist("Add a button", "Add a table"),
    settings: (command) => ({ routes: { ui: { keywords: "button", verify, agent: command("designer:") } } }),
    agent: { T1: [good, "touch shot.png"] },
  });
  await completes(p);
  expect(p.calls()).toEqual(["designer:work T1", "designer:work T1", "work T2"]);
  expect(p.prompt(2)).toContain("first error:\n\n```\nerror: no screenshot");
});

test("a certain code rule fails the attempt, and a doubtful one goes to the reviewer", async () => {
  const code = (body) => writing({ "lib/a.ex": `defmodule A do\n  def old(x), do: raw(x)\n${body}\nend` });
  const p = project({
    files: { ...MIX, "lib/a.ex": "defmodule A do\n  def old(x), do: raw(x)\nend\n" },
    settings: { review: "final" },
    agent: { T1: [code("def a(x), do: String.to_atom(x)"), code('def a(x), do: Repo.query!("SELECT #{x}")')] },
  });
  await completes(p);
  expect(p.calls()).toEqual(["work T1", "work T1", "review"]);
  expect(p.prompt(2)).toMatch(/lib\/a.ex:3: .*\(no-string-to-atom\)/);
  expect(p.prompt(2)).not.toContain("no-raw-html");
  expect(p.prompt(3)).toMatch(/lib\/a.ex:3: .*\(interpolated-sql\)/);
});

test("a user's rule fails the attempt, and a broken one stops the run before any call", async () => {
  const rule = "id: no-eval\nlanguage: js\nseverity: error\nmessage: Do not eval $A.\nrule: { pattern: eval($A) }\n";
  const p = project({
    files: { "lint/a.yml": rule.replace("js", "cobol") },
    settings: { rules: "lint" },
    agent: { T1: [writing({ "a.js": "eval(text);" }), writing({ "a.js": "JSON.parse(text);" })] },
  });
  expect(await p.work()).toMatchObject({ code: 2, output: expect.stringContaining("lint/a.yml:2") });
  expect(p.calls()).toEqual([]);
  p.write({ "lint/a.yml": rule });
  await completes(p);
  expect(p.prompt(2)).toContain("a.js:1: Do not eval text. (no-eval)");
});

test("the factories to update, and a module that exists, are named in the prompt", async () => {
  const grown = writing({ "lib/user.ex": schemaFile("User", ["name", "age"], ["age"]), "a.txt": "BROKEN" });
  const p = project({
    plan: checklist("Make email required for users", "Create the module Shop.User", "Tidy up"),
    files: {
      ...MIX,
      "lib/user.ex": schemaFile("User", ["name"]),
      "test/support/factory.ex": "def user_factory, do: 1",
    },
    agent: { T3: [grown, "rm a.txt"] },
  });
  await completes(p);
  expect(p.prompt(1)).toContain("factories and fixtures in test/support/factory.ex");
  expect(p.prompt(2)).toContain("Shop.User already exists in lib/user.ex");
  expect(p.prompt(4)).toContain("Shop.User now requires age");
});

describe.skipIf(lacks("mix"))("with stand-ins", () => {
  test("a migration is run after its task, and Credo's issue becomes a repair at the end of the phase", async () => {
    const migration = (code) => ({ "priv/repo/migrations/1_users.exs": code });
    const p = detecting({
      plan: phases(1),
      files: { ".gitignore": "_build/\n", ...withStandIns("credo", "ecto_sql") },
      agent: {
        "P1-T1": [
          writing(migration('raise "no such table"')),
          writing({ ...migration(":ok"), ...elixir.code("IO.inspect(a + b)") }),
        ],
        work: writing(elixir.code("a + b")),
      },
    });
    await completes(p);
    expect(p.calls()).toHaveLength(3);
    expect(p.prompt(2)).toMatch(/"migrate" failed.*no such table/s);
    expect(p.prompt(3)).toMatch(/no calls to `IO.inspect\/1`.*lib\/cart.ex:3/s);
    expect(p.read("_build/database")).toBe("priv/repo/migrations/1_users.exs\n");
  });

  async function withTidewave(options) {
    const p = project({ ...options, files: { "mix.exs": mixFile("shop", 'deps: [{:tidewave, "~> 0.9"}]') } });
    const server = await tidewaveStandIn(p.root);
    p.write({ "config/dev.exs": `config :shop, Endpoint, http: [port: ${server.port}]\n` });
    return { p, server };
  }

  test("an error that the running app logs fails the attempt, and an older one does not", async () => {
    const { p, server } = await withTidewave({ plan: checklist("Write it", "Write more") });
    p.script({ T1: [`${good}; echo '[error] GenServer Cache terminating' >> '${server.log}'`, "echo more >> T1.txt"] });
    await completes(p);
    expect(p.calls()).toEqual(["work T1", "work T1", "work T2"]);
    expect(p.prompt(2)).toContain("[error] GenServer Cache terminating");
  });

  test("a failed smoke test becomes a repair, and each run of it is rolled back", async () => {
    const schema = (field) => writing({ "lib/user.ex": schemaFile("User", [field]) });
    const { p, server } = await withTidewave({ agent: { T1: schema("age"), work: schema("name") } });
    await completes(p);
    expect(p.calls()).toHaveLength(2);
    expect(p.prompt(2)).toContain("column u0.age does not exist");
    expect(server.statements()).toContain("insert");
    expect(server.statements()).not.toContain("commit");
  });

  test("when Tidewave does not answer, the run is as without it", async () => {
    const { p, server } = await withTidewave({
      agent: { T1: writing({ "lib/user.ex": schemaFile("User", ["age"]) }) },
    });
    server.stop();
    await completes(p);
    expect(p.calls()).toEqual(["work T1"]);
  });
});
