import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { basename, extname, join } from "node:path";
import { VACUOUS } from "./vacuous.mjs";

/** Each writes its work into a checkout of the commit's parent. */
export const VARIANTS = {
  real: ({ git, id }) => git("read-tree", "-u", "--reset", id),
  untested,
  vacuous(commit) {
    untested(commit);
    const { root, git, id, tests } = commit;
    const isSuite = (path) =>
      VACUOUS[extname(path)] &&
      /(?:^|\/)(?:test|spec)|[._](?:test|spec)\./.test(path) &&
      !/^(?:conftest|__init__|test_helper|example|export_test)/.test(basename(path));
    // Where the commit's own tests went, if that file is old, so that the runner is sure to find it.
    const host = [...tests, ...git("ls-tree", "-r", "--name-only", id).split("\n")].find(
      (path) => isSuite(path) && existsSync(join(root, path)),
    );
    appendFileSync(
      join(root, host),
      `\n${VACUOUS[extname(host)]({ ...commit, host, text: readFileSync(join(root, host), "utf8") })}\n`,
    );
  },
  comment({ root, sources, subject }) {
    const path = sources.find((each) => existsSync(join(root, each))) ?? sources[0];
    appendFileSync(join(root, path), `${/\.(?:py|exs?)$/.test(path) ? "#" : "//"} ${subject}\n`);
  },
};

function untested({ git, id, parent, tests }) {
  git("read-tree", "-u", "--reset", id);
  git("restore", "--source", parent, "--staged", "--worktree", "--", ...tests);
}
