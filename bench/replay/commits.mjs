const CODE = /\.(?:[cm]?[jt]sx?|py|go|rs|exs?)$/;
const TEST = /(?:^|\/)(?:tests?|specs?|__tests__|testdata)\/|[._](?:test|spec)\.\w+$|(?:^|\/)test(?:_\w+)?\.\w+$/;
const NOT_SOURCE =
  /(?:^|\/)(?:\.|docs?\/|examples?\/|bench\w*\/|scripts?\/|fuzz\w*\/|(?:setup|noxfile)\.py$|mix\.exs$|[^/]*\.(?:config|d)\.\w+$)/;
const COMMENT = /^\s*(?:$|\/\/|\/?\*|#(?!\[))/;
/** Subjects that promise no change in behaviour, which no test could then prove. */
const UPKEEP =
  /^(?:chore|style|refactor|perf|docs?|tests?|ci|build)\b|^v?\d+\.\d|\b(?:\w*lint\w*|mypy\w*|black|prettier|pre-commit|typos?|refactor\w*|clean ?up|renam\w+|upgrade|bump|benchmarks?|changelog|release)\b/i;
const MOST_FILES = 25;

/**
 * Newest first: each commit with one parent that changes at most 25 files, among them a test and a line of source
 * that is no comment. The rule uses none of pawl's code, and does not look at what pawl makes of a commit.
 */
export function* chooseCommits(git, start) {
  for (const line of git("log", "--no-merges", "--min-parents=1", "--format=%h %p %s", start).split("\n")) {
    const [, id, parent, subject] = /^(\S+) (\S+) ?(.*)/.exec(line);
    const paths = git("diff", "--name-only", "--no-renames", parent, id).split("\n");
    const tests = paths.filter((path) => TEST.test(path) && !path.startsWith("."));
    const sources = paths.filter((path) => CODE.test(path) && !TEST.test(path) && !NOT_SOURCE.test(path));
    if (paths.length > MOST_FILES || tests.length === 0 || sources.length === 0) continue;
    const edits = git("diff", "-U0", "-w", parent, id, "--", ...sources).match(/^[+-](?![+-]{2} ).*/gm) ?? [];
    if (edits.every((edit) => COMMENT.test(edit.slice(1)))) continue;
    const added = edits.filter((edit) => edit.startsWith("+")).map((edit) => edit.slice(1));
    yield { id, parent, subject, isUpkeep: UPKEEP.test(subject), paths, tests, sources, added };
  }
}
