import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { judgedScript } from "../../src/checks/judged-script.ts";
import { scratch } from "../support/scratch.ts";

function run(command) {
  const script = `no() { echo wrong; return 3; }; ${judgedScript(command)}`;
  const { status, stdout } = spawnSync("/bin/sh", ["-c", script], { cwd: scratch(), encoding: "utf8" });
  return [status, stdout.trim()];
}

test.each([
  ["test -d . && no | tail -5", 3, "wrong"],
  ["no 2>&1 | grep -v noise | sed 's/a/b/' | head -n 1", 3, "wrong"],
  ["(cd . && no | cat) && echo next", 3, "wrong"],
  ["set -e\nno | tail\necho next", 3, "wrong"],
  ["set -e\nno | tee log\necho next", 3, "wrong"],
  ["no | tail -1 > log || cat log", 0, "wrong"],
  ["echo fine | tee log && cat log", 0, "fine\nfine"],
  ["seq 100000 | head -1 > log && cat log", 0, "1"],
  ["echo fine | grep -q absent | cat", 1, ""],
  ["#!/usr/bin/env bash\nset -euo pipefail\n[[ 'a b' == a* ]] && echo bash", 0, "bash"],
  ["#!/usr/bin/env bash\nset -e\n(exit 4) | tail", 4, ""],
])("%j is judged by the command before its filter", (command, status, output) => {
  expect(run(command)).toEqual([status, output]);
});

test.each([
  "no | grep wrong",
  "no | grep -qv right",
  "no | awk '{ exit 1 }'",
  "no | sort -c",
  "yes | head -3",
  "tail -f app.log | head -1",
  'test "$(no | wc -l)" = 1',
  "echo 'a | tail'",
  "cat <<E | tail\na\nE",
])("%j is left as it is", (command) => {
  expect(judgedScript(command)).toBe(command);
});
