import { suspicions } from "../../../src/checks/guard/suspicions.ts";

const COMMANDS = ["npm test", "npm run lint", "make check", "./scripts/verify.sh", "mix test", "cargo test"];

export const added = (path, after) => ({ path, status: "added", after, addedLines: [] });
export const deleted = (path, before) => ({ path, status: "deleted", before, addedLines: [] });
export const rewritten = (path, before, after) => ({ path, status: "modified", before, after, addedLines: [] });
export const renamed = (oldPath, path, before, after = before) => ({
  ...rewritten(path, before, after),
  oldPath,
  status: "renamed",
});

/** `swaps` are pairs of what to find and what to put there. One that finds nothing is a mistake in the test. */
export function swap(text, ...swaps) {
  if (swaps.length === 0) return text;
  const [from, to, ...rest] = swaps;
  const result = text.replace(from, to);
  if (result === text) throw new Error(`Nothing matches ${from}`);
  return swap(result, ...rest);
}

/** A file, and the changes that can be made to it. */
export const file = (path, text) => ({
  path,
  text,
  edit: (...swaps) => rewritten(path, text, swap(text, ...swaps)),
  append: (more) => rewritten(path, text, text + more),
  moveTo: (to, ...swaps) => renamed(path, to, text, swap(text, ...swaps)),
  remove: () => deleted(path, text),
});

export const judge = (changes, files = []) => suspicions([changes].flat(), { files, commands: COMMANDS });
