import type { SgNode } from "@ast-grep/napi";
import { outermost, parseFile, spanOf, within } from "../syntax/nodes.ts";
import { expectation, isValue } from "./expectation.ts";
import { type Family, familyOf, isTestCode, isTestOnly } from "./languages.ts";
import { elixirOutline } from "./outline/elixir.ts";
import { goOutline } from "./outline/go.ts";
import { javascriptOutline } from "./outline/javascript.ts";
import type { Outline } from "./outline/outline.ts";
import { pythonOutline } from "./outline/python.ts";
import { rustOutline } from "./outline/rust.ts";
import { tokens } from "./tokens.ts";

export interface TestCase {
  name: string;
  text: string;
  skipped: boolean;
  escapes: number;
  /** This walks the whole test, so it is left for those whose text has changed. */
  read(): TestContent;
}

export interface TestContent {
  /** Its code without its name, layout or comments. */
  body: string;
  /** For each assertion, its values and comparisons. Names are left out, so renaming changes nothing. */
  expectations: string[][];
}

export interface TestFile {
  path: string;
  cases: TestCase[];
  /** Assertions in helpers, outside any test. */
  shared: string[][];
  /** The values in its tables of cases. */
  rows: string[];
  focused: number;
}

const OUTLINES: Record<Family, (root: SgNode) => Outline> = {
  js: javascriptOutline,
  python: pythonOutline,
  elixir: elixirOutline,
  rust: rustOutline,
  go: goOutline,
};
const ROW_LABEL = /^(?:name|desc|description|title|id)$/;

export function readTests(path: string, text: string | undefined): TestFile {
  const family = familyOf(path);
  const root = text && isTestCode(path) ? parseFile(path, text) : undefined;
  if (!family || !root) return { path, cases: [], shared: [], rows: [], focused: 0 };
  const outline = OUTLINES[family](root);
  const placed = (nodes: SgNode[]) => outermost(nodes.map((node) => ({ node, ...spanOf(node) })));
  const tests = outermost(outline.tests.map((test) => ({ ...test, ...spanOf(test.node) })));
  const assertions = outermost(
    outline.assertions.map((parts) => ({ parts, ...spanOf(parts[0] ?? root, parts.at(-1)) })),
  );
  const expected = ({ parts }: { parts: SgNode[] }) => expectation(tokens(parts));
  const inside = within(tests, assertions);
  const escapes = within(tests, placed(outline.escapes));
  const skips = placed(outline.skips);
  const skipsInside = within(tests, skips);
  const skipsAround = new Set(within(skips, tests).flat());
  const owned = new Set(inside.flat());
  return {
    path,
    cases: tests.map((test, at) => ({
      name: test.name,
      text: test.node.text(),
      skipped: skipsAround.has(test) || Boolean(skipsInside[at]?.length),
      escapes: escapes[at]?.length ?? 0,
      read: () => ({ body: bodyOf(test.node, test.name), expectations: (inside[at] ?? []).map(expected) }),
    })),
    // Where tests stand beside the code, an assertion outside a test is the program's own.
    shared: isTestOnly(path) ? assertions.filter((each) => !owned.has(each)).map(expected) : [],
    rows: placed(outline.tables).flatMap(({ node }) => tokens([node]).filter(isRowValue)),
    focused: outline.focuses.length,
  };
}

const bodyOf = (test: SgNode, name: string) =>
  tokens([test])
    .filter((token) => token !== name && token !== `"${name}"`)
    .join(" ");

const isRowValue = (token: string, at: number, all: string[]) => isValue(token) && !ROW_LABEL.test(all[at - 2] ?? "");
