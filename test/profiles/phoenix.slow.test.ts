import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { connectTidewave, smokeTest, tidewaveUrlOf } from "../../src/profiles/phoenix/tidewave.ts";
import { added } from "../checks/rules/changes.ts";
import { checked } from "../checks/running.ts";
import { lacks } from "../support/programs.ts";
import { scratch, writeFiles } from "../support/scratch.ts";
import { schemaFile, tidewaveStandIn, withStandIns } from "./phoenix-stand-ins.ts";
import { mixFile, STACKS, under } from "./projects.ts";

const { elixir } = STACKS;

describe.skipIf(lacks("mix"))("with stand-ins for Credo and Ecto", () => {
  test("Credo's first issue is the error", async () => {
    const project = checked({ ...elixir.files, ...withStandIns("credo") });
    const change = elixir.code("IO.inspect(a)\n    IO.inspect(b)");
    const { diagnosis } = await project.judge(change, ({ name }) => name === "credo");
    expect(diagnosis.error).toBe(
      "┃ [W] ↗ There should be no calls to `IO.inspect/1`.\n┃       lib/cart.ex:3:5 #(Cart.total)",
    );
  });

  test("migrations run after a change to a schema or a migration, and after no other", async () => {
    const project = checked({ ...elixir.files, ...withStandIns("ecto_sql") });
    const migrate = (change) => project.judge(change, ({ name }) => name === "migrate");
    expect(await migrate(elixir.code("b + a"))).toBeUndefined();

    const { diagnosis, remedy } = await migrate({ "lib/user.ex": schemaFile("User", ["name"]) });
    expect(diagnosis).toMatchObject({
      class: "user-correctable",
      error: expect.stringContaining('"shop_dev" does not'),
    });
    await project.run(remedy);

    const path = "priv/repo/migrations/1_users.exs";
    expect((await migrate({ [path]: 'raise "no table"' })).diagnosis.error).toMatch(/^\*\* \(RuntimeError\) no table/);
    expect(await migrate({ [path]: ":ok" })).toMatchObject({ status: "passed", covers: true });
    expect(readFileSync(join(project.root, "_build/database"), "utf8")).toBe(`${path}\n`);
  });
});

describe.skipIf(lacks("elixir"))("with a stand-in for Tidewave", () => {
  async function running(files = {}) {
    const root = scratch();
    writeFiles(root, files);
    const server = await tidewaveStandIn(root);
    return { root, server, app: await connectTidewave({ root, url: server.url }) };
  }
  const smoke = async (files) => {
    const { app, server } = await running(files);
    const changes = Object.entries(files).map(([path, text]) => added(path, text));
    return { ...(await app.smoke(smokeTest([], changes))), statements: server.statements() };
  };

  test.for([".", "backend"])("it is found by the port in the configuration of the project in %s", async (dir) => {
    const root = scratch();
    writeFiles(root, under(dir, { "mix.exs": mixFile("shop") }));
    const { port } = await tidewaveStandIn(join(root, dir));
    const config = `config :shop, Endpoint,\n  http: [ip: {127, 0, 0, 1}, port: String.to_integer(System.get_env("PORT") || "${port}")]`;
    writeFiles(root, under(dir, { "config/dev.exs": config }));
    expect(tidewaveUrlOf(root)).toBeUndefined();
    writeFiles(root, under(dir, { "mix.exs": mixFile("shop", 'deps: [{:tidewave, "~> 0.9"}]') }));
    expect(await connectTidewave({ root, url: tidewaveUrlOf(root) })).toBeDefined();
  });

  test("a server that runs other files is not used", async () => {
    const { server } = await running();
    expect(await connectTidewave({ root: scratch(), url: server.url })).toBeUndefined();
  });

  test("only errors logged since the mark are new, even if one repeats an old one", async () => {
    const { app, server } = await running();
    appendFileSync(server.log, "[error] old\n[error] again\n");
    const mark = await app.mark();
    appendFileSync(server.log, "[info] GET /\n[error] again\n[warning] slow\n[critical] down\n");
    expect(await app.errorsSince(mark)).toEqual(["[critical] down", "[error] again"]);
  });

  test("once it stops answering, nothing fails", async () => {
    const { root, app, server } = await running();
    const mark = await app.mark();
    server.stop();
    expect(await app.errorsSince(mark)).toEqual([]);
    expect(await app.smoke("raise 1")).toBeUndefined();
    expect(await connectTidewave({ root, url: server.url })).toBeUndefined();
  });

  test("the smoke test inserts a record and a job, and rolls them back", async () => {
    const worker = "defmodule Shop.Mailer do\n  use Oban.Worker, queue: :mail\nend\n";
    expect(await smoke({ "lib/user.ex": schemaFile("User", ["name"]), "lib/mailer.ex": worker })).toEqual({
      ok: true,
      output: "Shop.User: fetched a record and its associations\nShop.Mailer: inserted a job, which is available",
      statements: ["begin", "insert", "insert", "rollback"],
    });
  });

  test("it fails on a field without a column and on an invalid job, and still rolls back", async () => {
    const worker = "defmodule Shop.Mailer do\n  use Oban.Worker, max_attempts: 0\nend\n";
    expect(await smoke({ "lib/user.ex": schemaFile("User", ["age"]), "lib/mailer.ex": worker })).toEqual({
      ok: false,
      output: expect.stringMatching(/Shop.User: .*u0.age does not exist\nShop.Mailer: its jobs are invalid/),
      statements: ["begin", "rollback"],
    });
  });

  test("it opens the pages, and fails on one that crashes or lets a stranger in", async () => {
    const page = (name, body) => `defmodule ${name} do\n  use Phoenix.LiveView\n  def mount, do: ${body}\nend\n`;
    const pages = (cart, admin) => smoke({ "lib/a.ex": page("CartLive", cart), "lib/b.ex": page("AdminLive", admin) });
    expect(await pages(200, 302)).toMatchObject({
      ok: true,
      output: "CartLive: opened /cart\nAdminLive: opened /admin",
    });
    expect(await pages("Map.fetch!(Map.new(), :items)", 200)).toMatchObject({
      ok: false,
      output: expect.stringMatching(/GET \/cart raised KeyError.*\n.*GET \/admin lets an anonymous visitor past/),
    });
  });

  test("it does not blame the code for a migration that has not run", async () => {
    const files = { "lib/user.ex": schemaFile("User", ["age"]), "priv/repo/migrations/2_age.exs": ":ok" };
    expect(await smoke(files)).toMatchObject({ ok: true, output: expect.stringContaining("migrations have not run") });
  });
});
