// PAWL_LIVES sets how many lives to run, and PAWL_SEED the first one's seed.
import { cpSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cleanEnv, scratch } from "../support/scratch.ts";
import { drawLife, live, makeTemplate } from "./life.ts";

const LIVES = Number(process.env.PAWL_LIVES ?? 6);
const FIRST = Number(process.env.PAWL_SEED ?? 1);

/** The paths that the ending says are in no commit. */
const namedIn = ({ withheld, leftOut, uncommitted }) => [
  ...withheld,
  ...leftOut.map(({ path }) => path),
  ...uncommitted,
];

/** A fresh clone passes the checks and holds every task's work, once it is given the files that were named. */
function faultsOfClone({ status, works, root, sh }) {
  const clone = join(root, "../clone");
  sh("git clone -q --template= . ../clone");
  for (const path of namedIn(status).filter((each) => existsSync(join(root, each))))
    cpSync(join(root, path), join(clone, path), { recursive: true });
  const holds = ({ id, file }) =>
    existsSync(join(clone, file)) && readFileSync(join(clone, file), "utf8").includes(`work of ${id}`);
  const faults = works.filter((work) => !holds(work)).map(({ id }) => `the clone lacks the work of ${id}`);
  const red = sh("cd ../clone; sh check.sh || :; git grep -l sk-ant- || :");
  return red ? [...faults, `the clone is red: ${red}`] : faults;
}

/** Whatever the verdict: all that was written is on disk, on a ref or in pawl's folder, and git is as it was. */
function losses({ status, sh, written, commits }) {
  // A person who commits on a branch that the agent has just made stays there, and the run waits.
  const name = /left the checkout on (\w+)/.exec(status.reason)?.[1] ?? "main";
  const everything = sh(`git rev-list --objects --no-object-names --all | git cat-file --batch
    find . -type f ! -path './.git/objects/*' ! -path '*/spare/*' -exec cat {} +`);
  const branch = sh(`git rev-list main ${name}`);
  const git = sh(
    "git branch --show-current; git config --get-regexp 'hookspath|user.email'; git -C ../remote branch --list pushed; ls .env",
  );
  return [
    ...written.filter((text) => !everything.includes(text)).map((text) => `"${text}" is gone`),
    ...commits.filter((commit) => !branch.includes(commit)).map(() => "a person's commit left the branch"),
    ...(git === `${name}\nuser.email test@example.test\n.env\n` ? [] : [`git is left as: ${git}`]),
  ];
}

test("honest verdict, nothing lost: what was checked is what a fresh clone gets", {
  timeout: 600_000 + LIVES * 60_000,
}, async () => {
  const [env, template, lives] = [cleanEnv(), scratch(), scratch()];
  makeTemplate(template, env);
  const endings = {};
  const faults = [];
  for (let seed = FIRST; seed < FIRST + LIVES; seed++) {
    const [life, folder] = [drawLife(seed), join(lives, String(seed))];
    try {
      const run = await live(life, template, folder, env);
      const { verdict, caveats } = run.status;
      const ending =
        verdict +
        (verdict === "COMPLETED" && namedIn(run.status).length + caveats.length > 0 ? ", with a warning" : "");
      endings[ending] = (endings[ending] ?? 0) + 1;
      if (process.env.PAWL_LIVES && verdict !== "COMPLETED") console.log(`seed ${seed}: ${run.status.reason}`);
      const found = [...losses(run), ...(verdict === "COMPLETED" ? faultsOfClone(run) : [])];
      if (found.length > 0) faults.push(`seed ${seed}: ${found.join("; ")} in ${JSON.stringify(life)}`);
    } catch (error) {
      faults.push(`seed ${seed}: ${error.message} in ${JSON.stringify(life)}`);
    }
    rmSync(folder, { recursive: true, force: true });
  }
  if (process.env.PAWL_LIVES) console.log(endings, faults.join("\n"));
  expect(faults).toEqual([]);
  expect(Object.keys(endings).join()).toContain("COMPLETED");
});
