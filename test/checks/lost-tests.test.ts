import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { plainReader } from "../../src/checks/results/plain.ts";
import { lostTests } from "../../src/core/proof/lost-tests.ts";

const having = (status) => (name) => ({ file: "", name, status });
const list = (ran, skipped = [], count = ran.length) => ({
  results: [...ran.map(having("passed")), ...skipped.map(having("skipped"))],
  count,
  isPlain: true,
});

function listIn(output) {
  const reader = plainReader();
  for (const line of output.split("\n")) reader.read(line);
  return reader.end(true);
}

test.for([
  [list(["a", "b"]), list(["b", "c", "a"]), undefined],
  [list(["a", "b"]), list(["a", "c"]), '1 test that ran before is now gone: "b".'],
  [list(["a", "a"]), list(["a"]), '1 test that ran before is now gone: "a".'],
  [list(["a", "b"]), list([], ["a", "b"]), '2 tests that ran before are now skipped: "a", "b".'],
  [list([..."abcde"]), list([], ["a"]), '5 tests that ran before are now gone or skipped: "a", "b", "c" and 2 more.'],
  [list([], [], 9), list([], [], 7), "The number of tests that run fell from 9 to 7."],
  // Jest stops naming tests once there is a second file.
  [list(["a"]), list([], [], 2), undefined],
])("from %j to %j", ([before, after, expected]) => {
  expect(lostTests(before, after)).toBe(expected);
});

test("Jest's list is read", () => {
  expect(listIn(readFileSync(new URL("recorded/jest-pass.txt", import.meta.url), "utf8"))).toEqual(
    list(["retries on connection refused", "adds prices"], ["later"]),
  );
});

test("a group is not a test, and other output gives no list", () => {
  expect(listIn("    ok 1 - adds\nok 1 - cart\n# pass 1")).toEqual(list(["adds"]));
  expect(listIn("Compiled 3 files")).toBeUndefined();
});
