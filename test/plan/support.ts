import { readdirSync, readFileSync } from "node:fs";
import { readPlan } from "../../src/plan/document.ts";

const folder = new URL("fixtures/", import.meta.url);
const load = (name) => readFileSync(new URL(name, folder), "utf8");

/** Invented plans, each with its model-labelled reading. */
export const fixtures = readdirSync(folder)
  .filter((name) => !name.endsWith(".expected.json"))
  .map((name) => ({ name, text: load(name), expected: JSON.parse(load(name.replace(/\w+$/, "expected.json"))) }));

export const read = (text, path = "plan.md", pinned = undefined) => readPlan(text, { path, pinned });
export const fixture = (name) => read(load(name), name);
export const planOf = (...lines) => read(`${lines.join("\n")}\n`).plan;
export const column = (plan, key) => plan.tasks.map((task) => task[key]);

export function edited(text, ...edits) {
  const document = read(text);
  document.apply(edits);
  return document.text();
}

export function failure(act) {
  try {
    act();
  } catch (error) {
    return error;
  }
  throw new Error("It did not fail.");
}
