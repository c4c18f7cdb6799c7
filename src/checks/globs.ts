import picomatch from "picomatch";

/** Tests paths from the root. A glob without a slash matches at any depth, a folder matches all in it, and `!` excludes. */
export function globMatcher(globs: readonly string[]): (path: string) => boolean {
  const excluded = globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1));
  const included = globs.filter((glob) => !glob.startsWith("!"));
  const isIncluded = matcher(included.length === 0 && excluded.length > 0 ? ["**"] : included);
  const isExcluded = matcher(excluded);
  return (path) => isIncluded(path) && !isExcluded(path);
}

// The flag lets `**` cross a line break in a name.
const matcher = (globs: string[]) => picomatch(globs.flatMap(spellings), { dot: true, flags: "s" });

function spellings(glob: string): string[] {
  const bare = glob.replace(/\/$/, "");
  const anchored = bare.includes("/") ? bare.replace(/^\.?\//, "") : `**/${bare}`;
  return /\*[^/]*$/.test(anchored) ? [anchored] : [anchored, `${anchored}/**`];
}
