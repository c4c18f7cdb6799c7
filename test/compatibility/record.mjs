// node test/compatibility/record.mjs PAWL_JS FOLDER
// Stores in FOLDER what a released pawl leaves behind and offers. Record each release once, and never edit its samples.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { outcomeOf, RECORDED_IN } from "./outcome.mjs";

const [pawlJs, folder] = process.argv.slice(2).map((path) => resolve(path));
const root = join(RECORDED_IN, "project");
const marker = join(RECORDED_IN, "hanging");
const env = { PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, HOME: RECORDED_IN, GIT_CONFIG_NOSYSTEM: "1" };

/** Each script goes by the files alone, so that it does the same for any pawl. `hang WHERE` waits there to be killed. */
const HANG = 'hang() { if [ "$HANG_IN" = "$1" ]; then touch "$HOME/hanging"; sleep 600; fi; }';
const FILES = {
  "a.test.js": 'test("adds", () => expect(add(1, 2)).toBe(3));\n',
  "agent.sh": `#!/bin/sh
${HANG}
cat > /dev/null
echo "$PAWL_ROLE $PAWL_TASK" >> "$HOME/calls"
[ "$PAWL_ROLE" = review ] && exec echo '{"findings":[{"severity":"WARNING","location":"a:1","problem":"Terse.","fix":"Say more."}]}'
for id in $PAWL_TASKS; do
  case $id in
    P2-T1) echo BROKEN > $id.txt ;;
    P1-T3) rm -f loose; echo works > $id.txt ;;
    *) [ -e $id.part ] && echo resumed > $id.txt || echo works > $id.txt; echo half > $id.part ;;
  esac
  [ $id = P1-T2 ] && touch loose
  [ $id = P2-T2 ] && rm a.test.js
  hang "call $id"
done
echo "PAWL: DONE a note"
`,
  "check.sh": `#!/bin/sh\n${HANG}\n[ -e T2.txt ] && hang check\nif grep -s BROKEN *.txt; then echo "error: it is broken"; exit 1; fi\n`,
  "hooks/post-commit": `#!/bin/sh\n${HANG}\nhang commit\n`,
  "pawl.yaml": `agent: { command: [./agent.sh] }
checks:
  task: { test: ./check.sh }
  phase: { wired: "test ! -e loose" }
limits: { retries: 1 }
review: phase
`,
};

const three = (mark = "") =>
  ["One", "Two", "Three"].map((title, at) => `- [ ] [T${at + 1}] ${mark}${title}\n`).join("");
const PHASES = `# Plan: Demo

## Phase 1: Start [PENDING]

- [ ] [P1-T1] One
  Verify: \`test -e P1-T1.txt\`
- [ ] [P1-T2] Two

## Phase 2: End [PENDING]

- [ ] [P2-T1] Three
- [ ] [P2-T2] Four
`;
const jobsEnded = (count) => (events) => events.split('"type":"job-ended"').length > count;

const SAMPLES = {
  blocked: { plan: PHASES },
  "killed-in-a-call": { plan: three(), hangIn: "call T2" },
  "killed-in-a-check": { plan: three(), hangIn: "check" },
  "killed-in-a-commit": { plan: three(), hangIn: "commit" },
  "killed-in-a-wave": { plan: three("[P] "), hangIn: "call T2", flags: ["--jobs", "3"], after: jobsEnded(2) },
  "killed-in-a-batch": { plan: three(), hangIn: "call T2", flags: ["--batch", "3"] },
};

const there = { cwd: root, env, encoding: "utf8" };
const git = (...args) => execFileSync("git", args, there).trimEnd();
const pawl = (...args) => spawnSync(process.execPath, [pawlJs, ...args], there);
const store = (name, value) => writeFileSync(join(folder, name), `${JSON.stringify(value, null, 2)}\n`);

async function record(name, { plan, hangIn, flags = [], after = () => true }) {
  rmSync(RECORDED_IN, { recursive: true, force: true });
  mkdirSync(join(root, "hooks"), { recursive: true });
  writeFileSync(join(RECORDED_IN, ".gitconfig"), "[user]\nname = Test\nemail = test@example.test\n");
  for (const [path, text] of Object.entries({ ...FILES, "plan.md": plan })) {
    writeFileSync(join(root, path), text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  }
  const start =
    "git init -qb main --template= && git add -A && git commit -qm Start && git config core.hooksPath hooks";
  execFileSync("sh", ["-c", `${start} && echo Mine. > notes.md`], there);

  const args = ["work", "plan.md", "--json", ...flags];
  const run = spawn(process.execPath, [pawlJs, ...args], { ...there, env: { ...env, HANG_IN: hangIn } });
  let events = "";
  run.stdout.on("data", (text) => {
    events += text;
  });
  const ended = once(run, "close");
  while (hangIn && !(existsSync(marker) && after(events))) await setTimeout(50);
  if (hangIn) run.kill("SIGKILL");
  await ended;
  const isCleanedUp = () => readdirSync(join(root, ".git/pawl/lock")).some((file) => file.endsWith(".ended"));
  while (hangIn && !isCleanedUp()) await setTimeout(50);

  rmSync(join(RECORDED_IN, "calls"));
  rmSync(marker, { force: true });
  forgetMachine(join(root, ".git/pawl/lock"));
  const anonymous = ["--owner=0", "--group=0", "--numeric-owner", "--format=posix", "--sort=name"];
  execFileSync("tar", [...anonymous, "-czf", join(folder, `${name}.tar.gz`), "-C", RECORDED_IN, "."]);
  const left = JSON.parse(pawl("status", "--json").stdout);
  const code = pawl(...args).status;
  const finished = outcomeOf({ root, env, git }, code, JSON.parse(pawl("status", "--json").stdout));
  store(`${name}.json`, { args, left, finished });
}

/** The lock then reads as one that was left before a restart. */
function forgetMachine(lock) {
  const [path] = readdirSync(lock).flatMap((name) => (/^\d+\./.test(name) ? join(lock, name) : []));
  const holder = JSON.parse(readFileSync(path, "utf8"));
  writeFileSync(path, JSON.stringify({ ...holder, host: "sample", boot: "sample", namespace: "sample" }));
}

/** The commands in a page of help, and its flags with their arguments. */
const commandsIn = (help) => help.match(/(?<=^ {2})[a-z]+(?= )/gm).filter((name) => name !== "pawl" && name !== "help");
const flagsIn = (help) => help.match(/(?<=^ {2})--[-\w]+(?: [<[]\S+)?/gm) ?? [];

mkdirSync(folder, { recursive: true });
for (const [name, sample] of Object.entries(SAMPLES)) await record(name, sample);
const exported = readFileSync(join(dirname(pawlJs), "index.d.mts"), "utf8").match(/^export \{ (.*) \};$/m)[1];
store("interface.json", {
  commands: Object.fromEntries(
    commandsIn(pawl("--help").stdout).map((name) => [name, flagsIn(pawl(name, "--help").stdout)]),
  ),
  values: Object.keys(await import(join(dirname(pawlJs), "index.mjs"))),
  types: exported.match(/(?<=type (?:\w+ as )?)\w+(?=,|$)/g),
});
rmSync(RECORDED_IN, { recursive: true });
