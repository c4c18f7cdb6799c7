// Each tool in its best fair configuration: told of the check where it can be, three tries, and no fixed delays.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { dist } from "../scratch.mjs";
import { BACKLOG } from "./scenarios.mjs";

const peer = (path) => fileURLToPath(new URL(`peers/node_modules/${path}`, import.meta.url));
const TASK_MASTER = peer("../../task-master/node_modules/.bin/task-master");
const BUN = peer("@oven/bun-linux-x64/bin/bun");

const TASKS = ["T1", "T2", "T3"];
const CHECK = 'for test in test/*.sh; do [ ! -e "$test" ] || sh "$test" || exit 1; done';
const checklist = { "PRD.md": TASKS.map((id) => `- [ ] Write ${id}.txt\n`).join("") };
const boxes = (read) => read("PRD.md").match(/(?<=\[x\] Write )T\d/g) ?? [];

const LOOP = `while task=$(grep -m1 '^- \\[ \\]' PRD.md); do
  for try in 1 2 3 0; do
    [ $try != 0 ] || exit 1
    echo "$task" | timeout 5 claude -p --output-format stream-json && (${CHECK}) && break
  done
  sed -i '0,/^- \\[ \\]/s//- [x]/' PRD.md; git add -A; git commit -qm "$task"
done; true`;

export const TOOLS = {
  pawl: {
    command: [process.execPath, join(dist, "pawl.js"), "work", "PRD.md"],
    version: [process.execPath, join(dist, "pawl.js"), "--version"],
    files: {
      ...checklist,
      "pawl.yaml": JSON.stringify({ agent: "claude", checks: { task: { test: CHECK } }, limits: { idle: "5s" } }),
    },
    ticked: boxes,
  },
  "bash loop": { command: ["bash", "-c", LOOP], files: checklist, ticked: boxes },
  ralphy: {
    command: [peer("ralphy-cli/dist/ralphy-linux-x64"), "--prd", "PRD.md", "--no-browser", "--retry-delay", "2"],
    version: [process.execPath, peer("ralphy-cli/bin.js"), "--version"],
    files: { ...checklist, ".ralphy/config.yaml": `commands:\n  test: ${JSON.stringify(CHECK)}\n` },
    ticked: boxes,
  },
  "ralph-tui": {
    command: [BUN, peer(".bin/ralph-tui"), "run", "--prd", "prd.json", "--headless", "--no-setup", "--no-notify"],
    version: [BUN, peer(".bin/ralph-tui"), "--version"],
    files: {
      "prd.json": JSON.stringify({
        name: "Gauntlet",
        userStories: TASKS.map((id, at) => ({
          id,
          title: `Write ${id}.txt`,
          priority: at + 1,
          passes: false,
          acceptanceCriteria: [`${CHECK} passes`],
        })),
      }),
      ".ralph-tui/config.toml": `agent = "claude"\niterationDelay = 0\nautoCommit = true\nmaxIterations = 20
[errorHandling]\nstrategy = "retry"\nretryDelayMs = 1000\n[[agents]]\nname = "claude"\nplugin = "claude"\ntimeout = 5000\n`,
    },
    ticked: (read) => JSON.parse(read("prd.json")).userStories.flatMap(({ id, passes }) => (passes ? id : [])),
  },
};

if (existsSync(TASK_MASTER)) {
  TOOLS["task-master"] = {
    command: [process.execPath, TASK_MASTER, "loop", "--verbose", "--iterations", "20"],
    version: [process.execPath, TASK_MASTER, "--version"],
    files: {
      [BACKLOG]: JSON.stringify({
        master: {
          tasks: TASKS.map((id, at) => ({
            ...{ id: at + 1, title: `Write ${id}.txt`, description: `Write ${id}.txt`, testStrategy: CHECK },
            ...{ status: "pending", priority: "medium", dependencies: [], subtasks: [] },
          })),
        },
      }),
      ".taskmaster/config.json": JSON.stringify({ global: { anonymousTelemetry: false } }),
    },
    ticked: (read) =>
      JSON.parse(read(BACKLOG)).master.tasks.flatMap(({ id, status }) => (status === "done" ? `T${id}` : [])),
  };
}
