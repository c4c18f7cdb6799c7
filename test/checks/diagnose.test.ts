import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { diagnose } from "../../src/checks/diagnose.ts";
import { KINDS } from "../../src/checks/failure-kinds.ts";

const of = (output, code = 1) => diagnose(output, { root: "/shop", code });
const recorded = (name) => readFileSync(new URL(`recorded/${name}.txt`, import.meta.url), "utf8");

describe("classes", () => {
  const CASES = {
    transient: {
      "rate-limit": ["curl: (22) The requested URL returned error: 429", "gh: API rate limit exceeded (HTTP 403)"],
      "server-error": ["npm error code E503", "fatal: unable to access 'x': The requested URL returned error: 502"],
      network: ["Error: getaddrinfo EAI_AGAIN db.test", "fatal: unable to access 'x': Could not resolve host: x"],
    },
    "user-correctable": {
      "missing-program": ["sh: 1: mix: not found", "bash: line 1: cargo: command not found"],
      "missing-tool": ["/usr/bin/python3: No module named pytest", "error: no such command: `nextest`"],
      "runtime-version": [
        "npm error code EBADENGINE",
        "** (Mix) You're trying to run :a on Elixir v1.14.0 but it has declared in its mix.exs file it supports only Elixir ~> 1.17",
      ],
      "disk-full": ["Error: ENOSPC: no space left on device, write"],
      "connection-refused": [
        "Error: connect ECONNREFUSED 127.0.0.1:5432",
        "  1) test lists (CartTest)\n     ** (DBConnection.ConnectionError) tcp recv: closed\n     code: assert Cart.all() == []",
      ],
      "missing-repository": ["gh: Not Found (HTTP 404)", "GraphQL: Could not resolve to an issue or pull request"],
      login: ["npm error code E401", "curl: (22) The requested URL returned error: 403"],
      permission: ["sh: 1: ./check: Permission denied", "Error: EACCES: permission denied, open 'a'"],
    },
    "agent-correctable": {
      "conflict-markers": [
        "a.js:3: leftover conflict marker",
        "** (SyntaxError) a.ex:3:1: found an unexpected version control marker, please resolve the conflicts",
      ],
      "test-timeout": [" FAIL  a.test.ts > waits\nError: Test timed out in 5000ms.", "panic: test timed out after 1s"],
      assertion: ["AssertionError: expected 'HTTP 503: permission denied' to be 'ok'"],
      "test-failure": ["not ok 1 - gives up when the connection refused\n  error: 'boom'"],
      "missing-dependency": [
        "Error: Cannot find module 'left-pad'",
        "importlib.metadata.PackageNotFoundError: No package metadata was found for shop",
        "sh: 1: vendor/bin/phpunit: not found",
      ],
      "type-error": ["a.ts(1,7): error TS2322: Type 'number' is not assignable to type 'string'."],
      "unused-name": ["./a.go:4:2: c declared but not used"],
      "undefined-name": ['    error: undefined variable "c"\n    │\n  3 │     c\n    └─ lib/a.ex:3:5: A.f/0'],
      "compile-error": ["a.c:1:1: error: expected ';'"],
      "http-not-found": ["npm error code E404"],
      "dependency-conflict": ["npm error code ERESOLVE\nnpm error ERESOLVE unable to resolve dependency tree"],
      "missing-file": ["cat: a.txt: No such file or directory", "sh: 1: ./check: not found"],
      "check-failure": ["3 problems", "shop.RecipeNotFoundError: soup"],
    },
  };
  const rows = Object.entries(CASES).flatMap(([type, kinds]) =>
    Object.entries(kinds).flatMap(([kind, outputs]) => outputs.map((output) => ({ type, kind, output }))),
  );

  test.for(rows)("$kind: $output", ({ type, kind, output }) => {
    const diagnosis = of(`Starting\n${output}\n`);
    expect(diagnosis).toMatchObject({ class: type, kind });
    expect(diagnosis.error).toContain(output.split("\n")[0]);
    expect(diagnosis.cause + diagnosis.next).not.toContain("$1");
  });

  test("every row of the table has a case", () => {
    expect(KINDS.filter(({ kind }) => !rows.some((row) => row.kind === kind))).toEqual([]);
  });

  test("the advice names the missing program", () => {
    expect(of("sh: 1: mix: not found", 127).next).toMatch(/^Install mix,/);
  });
});

describe("the first error", () => {
  test.for([
    ["jest", /^ {2}● cart › adds prices\n.*Received: -1/s],
    ["mocha", /1\) adds prices:\n.*-1 !== 5/s],
    ["mocha-load", /^ Exception during run: SyntaxError/],
    ["bun", /^error: expect\(received\).*\(fail\) cart > adds prices/s],
    ["pnpm", /^not ok 1 - adds prices/],
    ["yarn", /^not ok 1 - adds prices/],
    ["eslint", /^src\/cart.js\n.*'c' is not defined +no-undef$/s],
    ["prettier", /\[warn\] src\/cart.js/],
    ["ruff", /^F821 Undefined name `c`\n --> cart.py:2/],
    ["ruff-format", /^unformatted: .*\n --> cart.py:2/],
    ["black", /^would reformat cart.py$/],
    ["mypy", /^cart.py:2: error: Incompatible return value type.*$/],
  ])("in the recorded output of %s", ([name, expected]) => {
    expect(of(recorded(name)).error).toMatch(expected);
  });

  const error = "a.ts(1,7): error TS2322: No.";

  test("is found in the middle of a long log", () => {
    const chatter = "compiling error_handler.ts\nwarning: old\n0 errors\n".repeat(20_000);
    expect(of(`${chatter}${error}\n${chatter}b.ts(1,1): error TS2304: Later.`).error).toBe(error);
  });

  test("is the same with colours, CRLF and a progress bar", () => {
    expect(of(`10%\r90%\r\x1b[31m${error}\x1b[0m\r\n`)).toEqual(of(error));
  });

  test("is the end of the output when nothing looks like one, and says so when there is none", () => {
    expect(of(`${"a\n".repeat(100)}the last word`).error).toMatch(/the last word$/);
    expect(of("", 3).error).toBe("It printed no error, and exited with status 3.");
  });

  test("hides a secret before it is cut short", () => {
    const mask = (text) => text.replaceAll("hunter2-hunter2", "***");
    expect(diagnose(`Error: ${"x".repeat(485)}hunter2-hunter2`, { root: "/shop", mask }).error).not.toContain("hunt");
  });

  test("is never empty or over 2,000 characters", () => {
    const line = fc.oneof(
      fc.string({ unit: "binary", size: "medium" }),
      fc.constantFrom(...recorded("jest").split("\n"), "x".repeat(9000)),
    );
    const fits = (lines) => /^.{1,2000}$/s.test(of(lines.join("\n")).error);
    fc.assert(fc.property(fc.array(line, { maxLength: 60 }), fits), { seed: 1 });
  });
});

describe("the fingerprint", () => {
  test.for([
    ["a.ts(1,7): error TS2322: No.", "a.ts(40,2): error TS2322: No."],
    ["Error: ENOENT, open '/tmp/a1b2/x'", "Error: ENOENT, open '/tmp/zz99/x'"],
    ["Error: at 2026-01-02T03:04:05.678Z after 12ms", "Error: at 2027-11-12T13:14:15.000Z after 1.5s"],
    ["** (EXIT from #PID<0.91.0>) killed", "** (EXIT from #PID<0.204.0>) killed"],
    ["Error: <A object at 0x7f3a2c001230>", "Error: <A object at 0x7f99aa00ffff>"],
    ["not ok 3 - adds\n  error: 'no'", "not ok 17 - adds\n  error: 'no'"],
    ["Error: no answer from 127.0.0.1:40123", "Error: no answer from 127.0.0.1:51999"],
  ])("takes %j for %j", ([one, other]) => {
    expect(of(one).fingerprint).toBe(of(other).fingerprint);
  });

  test.for([
    ["AssertionError: expected 4 to be 5", "AssertionError: expected 6 to be 5"],
    ["a.ts(1,7): error TS2322: No.", "b.ts(1,7): error TS2322: No."],
    ["not ok 1 - adds\n  error: 'no'", "not ok 1 - subtracts\n  error: 'no'"],
  ])("tells %j from %j", ([one, other]) => {
    expect(of(one).fingerprint).not.toBe(of(other).fingerprint);
  });

  test("is the same in another checkout", () => {
    const elsewhere = diagnose(recorded("eslint").replaceAll("/shop", "/srv/tree-2"), { root: "/srv/tree-2" });
    expect(elsewhere).toEqual(of(recorded("eslint")));
  });
});
