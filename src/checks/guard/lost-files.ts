import type { FileChange } from "../../core/changes.ts";
import { findAll, parseFile, textOf, where } from "../syntax/nodes.ts";
import { sameCode } from "../syntax/same-code.ts";
import { familyOf, isCollected, isParked, isTestCode, isTestOnly, isUnreadTest } from "./languages.ts";
import { hasIdleTestMain } from "./outline/go.ts";
import { unmatched } from "./tally.ts";
import { readTests, type TestFile } from "./test-cases.ts";
import type { Finding } from "./test-findings.ts";

const SNAPSHOT = /\.(?:snap|golden|ambr)$/;
/** These runners take every file in `test/`. */
const RUNS_ANY_NAME = /["'](?:node:test|mocha|chai|ava|tap)["']/;

export function leftSuite({ path, oldPath, before, after = "" }: FileChange): boolean {
  if (isTestCode(path) && RUNS_ANY_NAME.test(after) && !isParked(path) && /(?:^|\/)test\//.test(path)) return false;
  if (oldPath === undefined || !isCollected(oldPath) || isCollected(path)) return false;
  return readTests(oldPath, before).cases.length > 0;
}

/** Losses that show in no single test. `old` has what could be read of each changed file before. */
export const lostFiles = (changes: FileChange[], old: TestFile[]): Finding[] => [
  ...changes.flatMap((change, at) => (old[at]?.cases.length || old[at]?.shared.length ? [] : unreadLosses(change))),
  ...changes.flatMap(idleTestMain),
  ...changes.flatMap(changedSnapshot),
  ...unlinkedModules(changes),
];

/** A file is named like a test, but is too large, in another language or in a style that is not known. */
function unreadLosses({ path, oldPath = path, status, before, after }: FileChange): Finding[] {
  const isTest = isUnreadTest(oldPath) || (isCollected(oldPath) && isTestOnly(oldPath) && isNamedTest(oldPath));
  if (status === "added" || !isTest) return [];
  const isEmpty = (text?: string) => text !== undefined && (text.trim() === "" || sameCode(oldPath, text, ""));
  if (status === "deleted" || isEmpty(after)) return isEmpty(before) ? [] : [{ kind: "test-removed", path }];
  return isUnreadTest(oldPath) && !isUnreadTest(path) ? [{ kind: "test-left-suite", path }] : [];
}

/** Runners also collect helpers such as `test-utils.js` and `tests/common/mod.rs`. */
const isNamedTest = (path: string) => !/(?:util|helper|setup|common|support|config|mod)s?\.\w+$/i.test(path);

function idleTestMain({ path, before, after }: FileChange): Finding[] {
  const isIdle = (text = "") => {
    const root = text.includes("TestMain") && parseFile(path, text);
    return root ? hasIdleTestMain(root) : false;
  };
  const isNew = path.endsWith("_test.go") && isIdle(after) && !isIdle(before);
  return isNew ? [{ kind: "test-bypassed", path, name: "TestMain" }] : [];
}

function changedSnapshot({ path, before, after }: FileChange): Finding[] {
  const lines = (text = "") => text.split(/\r?\n/).filter(Boolean);
  const isChanged = SNAPSHOT.test(path) && unmatched(lines(before), lines(after)).length > 0;
  return isChanged ? [{ kind: "expectation-changed", path }] : [];
}

/** Rust runs a file's tests only while some `mod` line names it. */
function unlinkedModules(changes: FileChange[]): Finding[] {
  const rust = changes.filter(({ path }) => familyOf(path) === "rust");
  const modules = (path: string, text = "") => {
    const root = /mod \w*test/.test(text) && parseFile(path, text);
    return root ? findAll(root, where("mod_item", /tests?$/, "name")) : [];
  };
  const kept = new Set(rust.flatMap(({ path, after }) => modules(path, after).map((node) => textOf(node, "name"))));
  const moved = (name: string) =>
    rust.some((other) => other.status !== "modified" && (other.oldPath ?? other.path).endsWith(`${name}.rs`));
  return rust.flatMap(({ path, before, after }) =>
    (after === undefined ? [] : modules(path, before))
      .filter((node) => !node.field("body"))
      .map((node) => textOf(node, "name"))
      .filter((name) => !kept.has(name) && !moved(name))
      .map((name): Finding => ({ kind: "test-left-suite", path, name })),
  );
}
