import fc from "fast-check";
import { expect, test } from "vitest";
import { withoutForgeToken } from "../../src/system/environment.ts";
import { secretMask } from "../../src/system/secrets.ts";

const VALUE = "c0rrect-horse-battery";
const filler = (length) => "Ab3".repeat(length).slice(0, length);
const shapesOnly = secretMask({});

test.each([
  "ANTHROPIC_API_KEY",
  "GH_TOKEN",
  "AWS_SECRET_ACCESS_KEY",
  "SECRET_KEY_BASE",
  "PGPASSWORD",
  "MYSQL_PWD",
  "DB_PASS",
  "AZURE_PAT",
  "npm_config__authToken",
])("the value of %s is masked", (name) => {
  expect(secretMask({ [name]: VALUE })(`a ${VALUE} b ${VALUE}`)).toBe("a [masked] b [masked]");
});

test.each([
  ["PATH", VALUE],
  ["KEYBOARD", VALUE],
  ["GIT_AUTHOR_NAME", VALUE],
  ["TOKENIZERS_PARALLELISM", VALUE],
  ["TOKEN_FILE", VALUE],
  ["GIT_CONFIG_KEY_0", "core.fsync"],
  ["SSH_AUTH_SOCK", "/tmp/ssh-abc/agent.1"],
  ["GOOGLE_APPLICATION_CREDENTIALS", "/home/a/key.json"],
  ["MAX_OUTPUT_TOKENS", "12800000"],
  ["POSTGRES_PASSWORD", "postgres"],
  ["API_KEY", "test"],
  ["API_KEY", ""],
])("%s=%s stays readable", (name, value) => {
  expect(secretMask({ [name]: value })(`a ${value} b`)).toBe(`a ${value} b`);
});

test("the password in a URL is masked, there and on its own", () => {
  const mask = secretMask({ DATABASE_URL: `postgres://app:${VALUE}@db/app` });
  expect(mask(`${VALUE} https://me:other@host/x`)).toBe("[masked] https://me:[masked]@host/x");
});

test("a secret that holds another leaves nothing over", () => {
  expect(secretMask({ A_KEY: VALUE, B_KEY: `${VALUE}-staple` })(`${VALUE}-staple`)).toBe("[masked]");
});

// Put together here, so that no scanner takes this file for a leak.
const TOKENS = [
  ...[
    "sk-ant-api03-",
    "sk-proj-",
    "sk-",
    "ghp_",
    "github_pat_",
    "glpat-",
    "xoxb-1",
    "sk_live_",
    "npm_",
    "ya29.",
    "lin_api_",
    "ATATT",
  ].map((prefix) => prefix + filler(40)),
  `AIza${filler(35)}`,
  `AKIA${filler(16).toUpperCase()}`,
  `eyJ${filler(20)}.eyJ${filler(20)}.${filler(20)}`,
  ["BEGIN", "END"].map((edge) => `-----${edge} RSA PRIVATE KEY-----`).join(`\n${filler(64)}\n`),
];

test.each(TOKENS)("a token is known by its shape, in text, colour and JSON: %#", (token) => {
  expect(shapesOnly(`key=${token};`)).toBe("key=[masked];");
  expect(shapesOnly(`\u001b[31m${token}\u001b[0m`)).toBe("\u001b[31m[masked]\u001b[0m");
  expect(JSON.parse(shapesOnly(JSON.stringify({ text: `a\n${token}\n` })))).toEqual({ text: "a\n[masked]\n" });
});

test("a credential is known by what introduces it", () => {
  expect(shapesOnly(`Authorization: Basic ${filler(12)}`)).toBe("Authorization: Basic [masked]");
  expect(shapesOnly(`-H "Bearer ${filler(20)}"`)).toBe('-H "Bearer [masked]"');
});

test.each([
  "commit 3f786850e387550fdab836ed7e6dc881de23001b",
  "task-abcdefghijklmnopqrstuvwxyz and risk-assessmentofeverything",
  "http://localhost:4000/@user and git@example.test:a/b.git",
  "Bearer authentication-is-described-here",
  "session 01a2ae13-3513-7e60-bf6f-3d882799b07a",
])("ordinary output is left alone: %s", (text) => {
  expect(shapesOnly(text)).toBe(text);
});

test("a secret is masked however it is quoted, and masked JSON is still JSON", () => {
  const secrets = fc.string({ unit: "grapheme-ascii", minLength: 8 }).map((text) => `Z${text}Z`);
  const property = fc.property(secrets, (secret) => {
    const mask = secretMask({ A_TOKEN: secret });
    expect(JSON.parse(mask(JSON.stringify([secret])))).toEqual(["[masked]"]);
    expect(JSON.parse(JSON.parse(mask(JSON.stringify(JSON.stringify([secret])))))).toEqual(["[masked]"]);
    expect(mask(new URLSearchParams({ key: secret }).toString())).toBe("key=[masked]");
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("agents keep API keys and lose the forge token", () => {
  const env = { ANTHROPIC_API_KEY: "a", PAWL_FORGE_TOKEN: "b", GH_TOKEN: "c", GITHUB_TOKEN: "d" };
  expect(withoutForgeToken({ ...env, GITLAB_TOKEN: "e", GITLAB_ACCESS_TOKEN: "f" })).toEqual({
    ANTHROPIC_API_KEY: "a",
  });
});
