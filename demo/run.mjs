// Runs the real pawl on a copy of demo/project, kills it in the last task, and runs it again.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs, styleText } from "node:util";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const options = { agent: { type: "string" }, pawl: { type: "string", default: here("../dist/pawl.js") } };
const { agent, pawl } = parseArgs({ options }).values;
const say = (text) => console.log(`\n${styleText("cyan", `━━ ${text}`)}\n`);

const base = mkdtempSync(join(tmpdir(), "pawl-demo-"));
const cwd = join(base, "project");
const home = join(base, "home");
mkdirSync(home);
const { PATH, TERM, NO_COLOR } = process.env;
const env = agent ? process.env : { PATH, TERM, NO_COLOR, HOME: home, npm_config_update_notifier: "false" };
const git = (...args) => execFileSync("git", args, { cwd, env, encoding: "utf8", stdio: "pipe" });

cpSync(here("project"), cwd, { recursive: true });
// pawl calls an agent by the name of its program.
symlinkSync(process.execPath, join(base, "scripted-agent"));
const scripted = { command: [join(base, "scripted-agent"), here("agent.mjs")] };
writeFileSync(join(cwd, "pawl.yaml"), `agent: ${JSON.stringify(agent ?? scripted)}\n`);
git("init", "--initial-branch", "main");
git("config", "user.name", "pawl demo");
git("config", "user.email", "demo@example.test");
git("add", "--all");
git("commit", "--message", "Start");

async function work(isTimeToKill = () => false) {
  const run = spawn(process.execPath, [pawl, "work", "plan.md"], { cwd, env, stdio: ["ignore", "inherit", "inherit"] });
  const watch = setInterval(() => isTimeToKill() && run.kill("SIGKILL"), 50);
  const [code] = await once(run, "exit");
  clearInterval(watch);
  return code;
}

if (agent) say(`pawl work plan.md, with your own ${agent}. Its calls are billed to you.`);
else {
  say(`pawl work plan.md, with a scripted agent in place of a model, so no key is needed.
   The loop, git and the tests are real. The agent first passes off a comment as P1-T1, then gets P1-T2 wrong.
   For your own agent: npm run demo -- --agent claude`);
}
let code = await work(() => existsSync(join(cwd, "src/cli.js")));
if (code === null) {
  say("kill -9, in the middle of a task. Now the same command again.");
  code = await work();
}
say(`The plan and the commits, in ${cwd}`);
console.log(`${readFileSync(join(cwd, "plan.md"), "utf8")}\n${git("log", "--oneline")}`);
process.exitCode = code;
