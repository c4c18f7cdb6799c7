// A tree is its files as JSON, so that equal ids mean equal bytes and no store is needed.
export const treeOf = (files) =>
  JSON.stringify(Object.fromEntries(Object.entries(files).sort(([one], [other]) => one.localeCompare(other))));

export const filesOf = (tree) => JSON.parse(tree);

/** A file written as `undefined` is removed. */
export const withFiles = (tree, files) => treeOf({ ...filesOf(tree), ...files });

export function changedPaths(from, to) {
  const [before, after] = [filesOf(from), filesOf(to)];
  return Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path]);
}

/** `tree`, with `paths` as they are in `source`. */
export const graft = (tree, source, paths) =>
  withFiles(tree, Object.fromEntries(paths.map((path) => [path, filesOf(source)[path]])));

export function merge(tree, { from, to }) {
  const paths = changedPaths(from, to);
  const conflicts = changedPaths(from, tree).filter((path) => paths.includes(path));
  return conflicts.length > 0 ? { conflicts } : { tree: graft(tree, to, paths) };
}
