import { expect, test } from "vitest";
import { changedHooks, unwantedFiles } from "../../../src/checks/guard/unwanted-files.ts";
import { secretMask } from "../../../src/system/secrets.ts";

const KEY = `sk-ant-${"a1".repeat(12)}`;
const PEM = ["-----BEGIN", "PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASC\n-----END", "PRIVATE KEY-----"].join(
  " ",
);
const added = (path, after = "", more = {}) => ({ path, status: "added", after, addedLines: [], ...more });
const edited = (before, after) => added("a.js", after, { status: "modified", before });

test.each([
  ["an API key", edited("", `const key = "${KEY}";`), "secret-added a.js"],
  ["a secret from the environment", edited("", 'login("hunter2hunter2")'), "secret-added a.js"],
  ["a password in an address", edited("", "postgres://app:s3cr3tPassw0rd@db.acme.io/app"), "secret-added a.js"],
  ["a private key", added("server.pem", PEM), "secret-added server.pem"],
  ["a .env", added("api/.env.local", "PORT=1"), "secret-file-added api/.env.local"],
  ["packages", added("web/node_modules/a/node_modules/b/.env", KEY), "dependencies-added web/node_modules/"],
  ["a huge file", added("dump.sql", undefined, { bytes: 2e8 }), "huge-file-added dump.sql"],
  ["a key that was there", edited(`key = "${KEY}"`, `const key = "${KEY}";`), ""],
  ["a local database", edited("", "postgres://postgres:postgres@localhost/test"), ""],
  ["a made-up header", edited("", "Authorization: Bearer test-token-1"), ""],
  ["a key pair for tests", added("test/fixtures/key.pem", PEM), ""],
  ["a made-up token in a test", added("a.test.js", `sk-ant-fake-${"a1".repeat(12)} ghp_${"x".repeat(36)}`), ""],
  ["a real token in a test", added("a.test.js", KEY), "secret-added a.test.js"],
  ["settings for tests", added(".env.test", "PORT=1"), ""],
  ["a real token in those", added(".env.test", `KEY=${KEY}`), "secret-added .env.test"],
  ["an example", added(".env.example", "KEY="), ""],
  ["a removed .env", added(".env", undefined, { status: "deleted" }), ""],
])("%s", (_, change, wanted) => {
  const found = unwantedFiles([change], secretMask({ DB_PASSWORD: "hunter2hunter2" }));
  expect(found.map(({ kind, paths }) => `${kind} ${paths}`).join()).toBe(wanted);
});

test("a folder such as vendor/ counts only when many files arrive", () => {
  const files = (count) => Array.from({ length: count }, (_, n) => added(`api/vendor/a/${n}.go`));
  const found = [3, 300].map((count) => unwantedFiles(files(count), String).flatMap(({ paths }) => paths));
  expect(found).toEqual([[], ["api/vendor/"]]);
});

test("a tracked hook may be added, but not changed", () => {
  const found = ["added", "modified"].map(
    (status) => changedHooks([added(".githooks/pre-commit", "", { status })]).length,
  );
  expect(found).toEqual([0, 1]);
});
