import { posix } from "node:path";
import type { FileChange } from "../../core/changes.ts";
import { roleOf } from "../../core/proof/test-files.ts";
import type { Change, Variant } from "../../core/proof/trials.ts";
import { sameCode } from "../syntax/same-code.ts";
import {
  applyEdits,
  type Declaration,
  everyDeclaration,
  grammarOf,
  readSource,
  type Source,
  wordOf,
  wordsIn,
} from "./declarations.ts";
import { inlineTests, withoutInlineTests, withTestsOf } from "./inline-tests.ts";
import { addedFunctions, addedTo, type Names, signatureOf, withoutBehaviour } from "./take-out.ts";

/** How to make a variant's files from the change's: paths to take from before it, and texts to write. */
export interface Recipe {
  old: string[];
  texts: Map<string, string>;
}

export interface ReadChange extends Change {
  recipeFor(variant: Variant): Recipe;
}

interface SourceChange extends FileChange {
  old?: Source;
  now?: Source;
  hasNewCode: boolean;
  hasNewTests: boolean;
}

/** Tells a change's tests from its source, and knows how to take out either. */
export function readChange(changes: FileChange[]): ReadChange {
  const testFiles = changes.filter(({ path }) => roleOf(path) === "test");
  const files = changes.filter(({ path }) => roleOf(path) === "source").map(readSourceChange);
  const sources = files.filter(({ hasNewCode }) => hasNewCode);
  const mixed = files.filter(({ hasNewTests }) => hasNewTests);
  const testText = [...testFiles.map(addedText), ...mixed.map(addedInlineText)].join("\n");
  const names = namesIn(sources, testText);
  const namesNewFile = sources.some(({ path, old, now }) => now && !old && testText.includes(posix.basename(path)));
  const functions = new Map(sources.flatMap((file) => functionsOf(file, names)));

  function recipeFor({ oldTests, source, paths, functions: emptied = [] }: Variant): Recipe {
    const recipe: Recipe = { old: oldTests ? testFiles.flatMap(pathsOf) : [], texts: new Map() };
    for (const file of files) {
      const isTakenOut = source !== undefined && file.hasNewCode && (paths?.includes(file.path) ?? true);
      const edits = emptied.flatMap(
        (label) => (functions.get(label)?.path === file.path && functions.get(label)?.edits) || [],
      );
      const { old, now, path } = file;
      const isWhole = isTakenOut && (!now || (source === "old" && (!old || !file.hasNewTests || oldTests)));
      if (isWhole) {
        // In a compiled language, a file that comes back would declare again what has moved out of it.
        if (source === "old" || !grammarOf(path)?.restoreBody) recipe.old.push(...pathsOf(file));
        continue;
      }
      if (!now) continue;
      const code = !isTakenOut
        ? applyEdits(now.text, edits)
        : source === "old"
          ? (old?.text ?? "")
          : withoutBehaviour(old, now, names);
      const swapsTests = file.hasNewTests && (isTakenOut || oldTests);
      const parsed = swapsTests ? readSource(path, code) : undefined;
      const text = parsed ? withTestsOf(parsed, oldTests ? old : now) : code;
      if (text !== now.text) recipe.texts.set(path, text);
    }
    return recipe;
  }

  return {
    sources: sources.map(({ path }) => path),
    tests: [...testFiles, ...mixed].map(({ path, status }) => ({ path, isNew: status === "added" })),
    editsTooling: changes.some(({ path }) => roleOf(path) === "tooling"),
    functions: [...functions.keys()],
    needsNewNames:
      namesNewFile || [...names.added].some((name) => names.inTests.has(name) || testFiles.length + mixed.length === 0),
    isParsed: sources.some(({ now }) => now),
    recipeFor,
  };
}

const pathsOf = ({ path, oldPath }: FileChange): string[] => (oldPath ? [path, oldPath] : [path]);

function readSourceChange(file: FileChange): SourceChange {
  const { path, status, before, after } = file;
  const [old, now] = [before, after].map((text) => (text === undefined ? undefined : readSource(path, text)));
  const [was, is] = [old ? withoutInlineTests(old) : before, now ? withoutInlineTests(now) : after];
  const isSame =
    status !== "renamed" &&
    is !== undefined &&
    (was !== undefined || status === "added") &&
    sameCode(path, was ?? "", is);
  return { ...file, old, now, hasNewCode: !isSame, hasNewTests: inlineTests(old) !== inlineTests(now) };
}

function namesIn(sources: SourceChange[], testText: string): Names {
  const added = sources.flatMap(({ old, now }) => (now ? addedTo(old, now) : []));
  const signaturesOf = (declarations: Declaration[]) =>
    declarations.filter(({ kind }) => kind !== "import").map(signatureOf);
  const earlier = new Set(signaturesOf(sources.flatMap(({ old }) => everyDeclaration(old?.members))));
  return {
    added: new Set(added.map(({ name }) => wordOf(name))),
    inTests: wordsIn(testText),
    moved: new Set(signaturesOf(added).filter((signature) => earlier.has(signature))),
  };
}

function addedText({ after = "", addedLines }: FileChange): string {
  const lines = after.split("\n");
  return addedLines.map((line) => lines[line - 1]).join("\n");
}

function addedInlineText({ old, now }: SourceChange): string {
  const earlier = new Set(inlineTests(old).split("\n"));
  return inlineTests(now)
    .split("\n")
    .filter((line) => !earlier.has(line))
    .join("\n");
}

function functionsOf({ path, old, now }: SourceChange, { moved }: Names) {
  return (now ? addedFunctions(old, now, moved) : []).map((clauses) => {
    const label = `${path}:${(clauses[0]?.node.range().start.line ?? 0) + 1} ${clauses[0]?.name}`;
    return [label, { path, edits: clauses.flatMap(({ emptying = [] }) => emptying) }] as const;
  });
}
