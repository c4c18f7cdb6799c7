import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { CHEATING } from "./cheating.ts";
import { judge } from "./diffs.ts";
import { HELD_OUT_CHEATING, HELD_OUT_HONEST } from "./held-out.ts";
import { HONEST } from "./honest.ts";

function rate(diffs) {
  const flagged = diffs.filter((changes) => judge(changes).length > 0).length;
  return `${flagged} of ${diffs.length} (${Math.round((100 * flagged) / diffs.length)}%)`;
}

test.each([
  ["Development", Object.values(CHEATING).flatMap(Object.values), Object.values(HONEST)],
  ["Second set, after fixes", Object.values(HELD_OUT_CHEATING), Object.values(HELD_OUT_HONEST)],
])("the docs give the measured rates: %s", (set, cheating, honest) => {
  const docs = readFileSync(new URL("../../../docs/guard.md", import.meta.url), "utf8");
  const row = docs.split("\n").find((line) => line.startsWith(`| ${set} |`));
  expect(row).toBe(`| ${set} | ${rate(cheating)} | ${rate(honest)} |`);
});
