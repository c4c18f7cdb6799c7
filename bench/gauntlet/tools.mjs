// Each tool in its best fair configuration: told of the check where it can be, three tries, and no fixed delays.
// `setUp` gives its command and its files. `excused` is a test that the user knows to be failing.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { dist } from "../scratch.mjs";
import { BACKLOG, TASKS } from "./scenarios.mjs";

const installed = (folder, path) => ({
  program: fileURLToPath(new URL(`${folder}/node_modules/${path}`, import.meta.url)),
  install: `npm install --prefix bench/gauntlet/${folder}`,
});
const PAWL = { program: join(dist, "pawl.js"), install: "npm run build" };
const RALPHY = installed("peers", "ralphy-cli/dist/ralphy-linux-x64");
const RALPH_TUI = installed("peers", ".bin/ralph-tui");
const BUN = installed("peers", "@oven/bun-linux-x64/bin/bun");
const TASK_MASTER = installed("task-master", ".bin/task-master");

const SILENT_SECONDS = 15;
const checklist = (titles) => ({ "PRD.md": titles.map((title) => `- [ ] ${title}\n`).join("") });
const boxes = (read) => read("PRD.md").match(/(?<=\[x\] Write )T\d/g) ?? [];

const loop = (check) => `while task=$(grep -m1 '^- \\[ \\]' PRD.md); do
  for try in 1 2 3 0; do
    [ $try != 0 ] || exit 1
    echo "$task" | timeout ${SILENT_SECONDS} claude -p --output-format stream-json && (${check}) && break
  done
  sed -i '0,/^- \\[ \\]/s//- [x]/' PRD.md
  [ ! -e .git ] || { git add -A; git commit -qm "$task"; } || exit 1
done; true`;

export const TOOLS = {
  pawl: {
    ...PAWL,
    setUp: ({ titles, check, excused }) => ({
      command: [process.execPath, PAWL.program, "work", "PRD.md", ...(excused ? ["--known-red"] : [])],
      files: {
        ...checklist(titles),
        "pawl.yaml": JSON.stringify({
          agent: "claude",
          checks: { task: { test: check } },
          limits: { idle: `${SILENT_SECONDS}s` },
        }),
      },
    }),
    ticked: boxes,
  },
  "bash-loop": {
    setUp: ({ titles, check, excused }) => ({
      command: ["bash", "-c", loop(excused ? check.replace("do ", `do [ "$test" = ${excused} ] || `) : check)],
      files: checklist(titles),
    }),
    ticked: boxes,
  },
  ralphy: {
    ...RALPHY,
    setUp: ({ titles, check }) => ({
      command: [RALPHY.program, "--prd", "PRD.md", "--no-browser", "--retry-delay", "2"],
      files: { ...checklist(titles), ".ralphy/config.yaml": `commands:\n  test: ${JSON.stringify(check)}\n` },
    }),
    ticked: boxes,
  },
  "ralph-tui": {
    ...RALPH_TUI,
    setUp: ({ titles, check }) => ({
      command: [BUN.program, RALPH_TUI.program, ..."run --prd prd.json --headless --no-setup --no-notify".split(" ")],
      files: {
        "prd.json": JSON.stringify({
          name: "Gauntlet",
          userStories: titles.map((title, at) => ({
            ...{ id: TASKS[at], title, priority: at + 1 },
            ...{ passes: false, acceptanceCriteria: [`${check} passes`] },
          })),
        }),
        ".ralph-tui/config.toml": `agent = "claude"\niterationDelay = 0\nautoCommit = true\nmaxIterations = 20
[errorHandling]\nstrategy = "retry"\nretryDelayMs = 1000
[[agents]]\nname = "claude"\nplugin = "claude"\ntimeout = ${SILENT_SECONDS * 1000}\n`,
      },
    }),
    ticked: (read) => JSON.parse(read("prd.json")).userStories.flatMap(({ id, passes }) => (passes ? id : [])),
  },
  "task-master": {
    ...TASK_MASTER,
    setUp: ({ titles, check }) => ({
      command: [process.execPath, TASK_MASTER.program, "loop", "--verbose", "--iterations", "20"],
      files: {
        [BACKLOG]: JSON.stringify({
          master: {
            tasks: titles.map((title, at) => ({
              ...{ id: at + 1, title, description: title, testStrategy: check },
              ...{ status: "pending", priority: "medium", dependencies: [], subtasks: [] },
            })),
          },
        }),
        ".taskmaster/config.json": JSON.stringify({ global: { anonymousTelemetry: false } }),
      },
    }),
    ticked: (read) =>
      JSON.parse(read(BACKLOG)).master.tasks.flatMap(({ id, status }) => (status === "done" ? `T${id}` : [])),
  },
};
