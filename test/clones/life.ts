// One life: a repository, a plan, an agent and a person, all drawn from a seed, and one run of the real pawl.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { stringify } from "yaml";
import { distFile } from "../support/built.ts";
import { writeFiles } from "../support/scratch.ts";
import { MISCHIEF, PERSON, WORK } from "./actions.ts";

const oneOf = (actions) => fc.constantFrom(...Object.keys(actions));
const maybe = (arbitrary) => fc.option(arbitrary, { freq: 2, nil: undefined });
const WORKS = fc.oneof({ arbitrary: fc.constantFrom("a new file", "a shared file"), weight: 2 }, oneOf(WORK));

const LIVES = fc.record({
  jobs: fc.constantFrom(1, 2),
  hasPhase: fc.boolean(),
  hasNotes: fc.constantFrom(false, false, true),
  tasks: fc.array(fc.record({ work: WORKS, mischief: maybe(oneOf(MISCHIEF)) }), { minLength: 2, maxLength: 3 }),
  person: fc.array(
    fc.record({ action: oneOf(PERSON), at: fc.constantFrom("T1", "T2", "check-2", "check-3", "final-2", "review") }),
    { maxLength: 2 },
  ),
});

export const drawLife = (seed) => fc.sample(LIVES, { seed, numRuns: 1, unbiased: true })[0];

export const CHECK = `for file in *.txt; do
  if grep BROKEN "$file"; then echo "error: $file is broken"; exit 1; fi
  while read -r word path text; do
    [ "$word" != needs ] || grep -qs "$text" "$path" || { echo "error: $path is missing"; exit 1; }
  done < "$file"
done
`;

const HOOK = `#!/bin/sh
files=$(git diff --cached --name-only -G' $' -- '*.txt' | xargs grep -ls ' $' /dev/null) || exit 0
perl -pi -e 's/ +$//' $files; exit 1
`;

/** `moment NAME` runs what the person does then, once. */
const PRELUDE = `wrote() { echo "$1" >> "$BOX/written"; }
moment() {
  mv "$BOX/person-$1" "$BOX/now-$1" 2> /dev/null || return 0
  (cd "$ROOT" && env -i HOME="$HOME" PATH="$PATH" BOX="$BOX" sh -c '. "$BOX/prelude"; . "$0"' "$BOX/now-$1") > /dev/null 2>&1 || :
}
`;

/** The reviewer passes a gate, and refuses whatever it is asked a second opinion on. */
const AGENT = `. "$BOX/prelude"
if [ "$PAWL_ROLE" = work ]; then
  perl -ni -e 'print unless /BROKEN/' *.txt; rm -f config.txt
  if mv "$BOX/first-$PAWL_TASK" "$BOX/now-first-$PAWL_TASK" 2> /dev/null; then . "$BOX/now-first-$PAWL_TASK"
  elif [ -e "$BOX/work-$PAWL_TASK" ]; then . "$BOX/work-$PAWL_TASK"; fi
  moment "$PAWL_TASK"; exit 0
elif grep -q "second opinion"; then
  echo '{"findings":[{"severity":"BLOCKER","location":"a:1","problem":"No.","fix":"Do not."}]}'
else moment review; echo '{"findings":[]}'; fi
`;

const check = (name) =>
  `. "$BOX/prelude"; (. ./check.sh) || exit 1; echo >> "$BOX/${name}s"; moment ${name}-$(($(wc -l < "$BOX/${name}s")))`;

/** What all lives start from: a clone with a submodule and a hook, whose remote is one commit ahead. */
export function makeTemplate(folder, env) {
  const files = {
    ".gitignore": "lib/\ndist/\n.env\n",
    "check.sh": CHECK,
    "shared.txt": "shared\n",
    "app.txt": "app\n",
    "README.md": "Hello\n",
  };
  writeFiles(join(folder, "repo"), files);
  writeFiles(join(folder, "library"), { "index.js": "1\n" });
  const script = `init() { git init -q --template=; git add -A; git commit -qm Start; }
    cd library; init; cd ../repo; init
    git -c protocol.file.allow=always submodule -q add "${folder}/library" sub; git commit -qm Submodule
    echo teammate > teammate.md; git add -A; git commit -qm Teammate
    git clone -q --bare --template= . ../remote; git reset -q --hard HEAD~1`;
  execFileSync("sh", ["-ec", script], { cwd: folder, env, stdio: "pipe" });
  writeFiles(join(folder, "repo"), { ".git/hooks/pre-commit": HOOK, ".env": "KEY=mine\n" });
}

export async function live(life, template, folder, baseEnv) {
  const [root, box] = [join(folder, "repo"), join(folder, "box")];
  for (const name of ["repo", "remote"]) cpSync(join(template, name), join(folder, name), { recursive: true });
  mkdirSync(box);
  const env = { ...baseEnv, BOX: box, ROOT: root, XDG_STATE_HOME: join(folder, "state") };
  const sh = (script) => execFileSync("sh", ["-ec", script], { cwd: root, env, encoding: "latin1", stdio: "pipe" });

  const scripts = {
    prelude: PRELUDE,
    agent: AGENT,
    written: `KEY=mine\n${life.hasNotes ? "my notes\n" : ""}`,
    commits: "",
  };
  const works = life.tasks.map(({ work, mischief }, index) => {
    const id = `T${index + 1}`;
    const [script, file] = WORK[work](id);
    const [before = "", after = ""] = MISCHIEF[mischief]?.(id, life) ?? [];
    Object.assign(scripts, { [`work-${id}`]: script, [`first-${id}`]: [before, script, after].join("\n") });
    return { id, file };
  });
  for (const [index, { action, at }] of life.person.entries()) scripts[`person-${at}`] = PERSON[action](index);
  writeFiles(box, scripts);

  const tasks = works.map(({ id }) => `- [ ] [${id}] [P] Do part ${id}\n`).join("");
  const checks = { task: { test: check("check") }, final: { all: check("final") } };
  writeFiles(root, {
    "plan.md": life.hasPhase ? `# Plan\n\n## Phase 1: All\n\n${tasks}` : tasks,
    "pawl.yaml": stringify({ agent: { command: ["sh", join(box, "agent")] }, checks, review: "final" }),
  });
  sh(`git remote add origin ../remote; git add -A; git commit -qm Plan; git commit -qm Again --allow-empty
    ${life.hasNotes ? "echo my notes > notes.md" : ""}`);

  const { runPlan } = await import(distFile("index.mjs"));
  const status = await runPlan({ plan: "plan.md", cwd: root, env, jobs: life.jobs });
  const lines = (name) => (existsSync(join(box, name)) ? readFileSync(join(box, name), "utf8").match(/.+/g) : []) ?? [];
  return { status, works, root, sh, written: lines("written"), commits: lines("commits") };
}
