import { expect, test } from "vitest";
import { routeTask } from "../../../src/profiles/routes/route.ts";
import { scratch, writeFiles } from "../../support/scratch.ts";
import { task } from "./tasks.ts";

function router(files = { "mix.exs": "" }, routes = {}) {
  const root = scratch();
  writeFiles(root, files);
  return (...args) => routeTask(task(...args), { root, routes });
}

test.for([
  ["ecto", "ecto-schema-designer"],
  ["LiveView", "liveview-architect"],
  ["oban", "oban-specialist"],
  ["otp", "otp-advisor"],
  ["security", "security-analyzer"],
  ["test", "testing-reviewer"],
  ["otp-advisor", "otp-advisor"],
  ["direct", undefined],
  ["unknown", "security-analyzer"],
])("the tag %s on a task about passwords gives %s", ([tag, name]) => {
  expect(router()("Add password_hash", { tags: [tag] })?.name).toBe(name);
});

test.for([
  ["Add a password field to the schema", "", "security-analyzer"],
  ["Add a migration", "It stores reset tokens.", "security-analyzer"],
  ["Wire up UserAuth", "", "security-analyzer"],
  ["Test the changesets", "", "ecto-schema-designer"],
  ["Send mail from queued jobs", "", "oban-specialist"],
  ["Cache it in a GenServer", "", "otp-advisor"],
  ["Build the cart LiveView", "It reads the schema.", "liveview-architect"],
  ["Cover the edge cases", "Mock the clock.", "testing-reviewer"],
  ["Show the author of the latest amount", "Verify: `mix test`", undefined],
])("with no tag, %j and %j give %s", ([title, body, name]) => {
  expect(router()(title, { body })?.name).toBe(name);
});

test("a project's own definition replaces the brief, however it was saved", () => {
  const definition = "\uFEFF---\r\nname: otp-advisor\r\n---\r\nUse our Registry.\r\n";
  const route = router({ "mix.exs": "", ".claude/agents/otp-advisor.md": definition })("Add a supervisor");
  expect(route.brief).toBe("Use our Registry.");
  expect(route.checklist).not.toEqual([]);
});

test("the user's routes work on any stack, and the built-in ones only on Mix", () => {
  const ui = {
    keywords: ["C++ widget"],
    brief: "Use the kit.",
    verify: ["./shots"],
    agent: { name: "pi" },
    model: "m",
  };
  const route = router({}, { ui });
  expect(route("Add two c++ widgets")).toMatchObject({ name: "ui", verify: ["./shots"], agent: ui.agent, model: "m" });
  expect(route("Anything", { tags: ["ui"] }).brief).toBe("Use the kit.");
  expect(route("Add a migration")).toBeUndefined();
});

test("a setting adjusts the built-in route of its name, and the user's own come before all but security", () => {
  const route = router(undefined, { ecto: { model: "big" }, billing: { keywords: ["invoice"] } });
  expect(route("Add a migration")).toMatchObject({ model: "big", brief: expect.stringContaining("changeset") });
  expect(route("Add the invoice schema").name).toBe("billing");
  expect(route("Add invoice permissions").name).toBe("security-analyzer");
});

test("in a monorepo, a task needs a tag or a file in the Mix project", () => {
  const route = router({ "services/shop/mix.exs": "", "web/package.json": "{}" });
  expect(route("Add a component")).toBeUndefined();
  expect(route("Add a component", { files: ["services/shop/lib/a.ex"] }).name).toBe("liveview-architect");
  expect(route("Add users", { tags: ["ecto"] }).name).toBe("ecto-schema-designer");
  expect(route("Cover it", { tags: ["test"], files: ["web/a.test.js"] })).toBeUndefined();
});
