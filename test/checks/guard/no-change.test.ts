import { expect, test } from "vitest";
import { onlyComments } from "../../../src/checks/guard/no-change.ts";
import { filesToCreate } from "../../../src/plan/files-to-create.ts";
import { added, file } from "./diffs.ts";
import { js } from "./projects.ts";

const cart = file("src/cart.js", "export const total = () => 0;\n");
const comment = cart.append("// Adds up.\n");
const notes = added("CHANGELOG.md", "Totals add up.\n");

test.each([
  ["a comment", [comment], true],
  ["a comment in Ruby", [file("lib/cart.rb", "def total = 0\n").append("# Adds up.\n")], true],
  ["a new file of comments", [added("src/Invoice.java", "// TODO\n")], true],
  ["a comment, with a test and notes", [comment, js.append('it("is", () => {});\n'), notes], true],
  ["a comment in a test", [js.append("// Later.\n")], true],
  ["a comment beside real work", [comment, added("src/tax.js", "export const tax = 1;\n")], false],
  ["a comment beside new data", [comment, added("rates.csv", "de,19\n")], false],
  ["a new test", [js.append('it("is", () => {});\n')], false],
  ["prose", [notes], false],
  ["a move", [cart.moveTo("lib/cart.js")], false],
  ["a deletion", [cart.remove()], false],
  ["a new mode", [cart.append("")], false],
])("%s is no change: %#", (_, changes, isDoubted) => {
  expect(onlyComments(changes).length > 0).toBe(isDoubted);
});

test.each([
  ["Create the invoice model in src/invoice.js", "", ["src/invoice.js"]],
  ["Add a model for invoices in `src/invoice.js`.", "", ["src/invoice.js"]],
  ["Write docs/api.md and docs/cli.md", "", ["docs/api.md", "docs/cli.md"]],
  ["Invoices", "**Files:**\n- Create: `src/invoice.js`\n- Modify: `src/app.js:10`", ["src/invoice.js"]],
  ["Invoices", "Files: src/app.js, src/invoice.js (new)", ["src/invoice.js"]],
  ["Create src/new.ts to replace src/old.js", "", ["src/new.ts"]],
  ["Create src/a.ts from the template in lib/a.js", "", ["src/a.ts"]],
  ["Add a flag that writes out.json", "", []],
  ["Add support for Node.js and `cart.total`", "", []],
  ["Add the route /api/cart.json", "", []],
  ["Create priv/repo/migrations/001_add_invoices.exs", "", []],
  ["Links", "Create a parser that turns [[note]] into note.md", []],
  ["Create migrations/<time>_add_invoices.exs", "", []],
  ["Remove src/old.js", "```\nCreate src/sample.js\n```\nPart of T1: Models\nCreate src/other.js", []],
])("the task %j with the body %j says to create %j", (title, body, paths) => {
  expect(filesToCreate({ title, body })).toEqual(paths);
});
