// Stands for a run: takes the lock of a folder, and runs a script under a supervisor. It prints a line of JSON at each step.
import { once } from "node:events";
import { acquireLock } from "../../src/system/lock.ts";
import { openSupervisor } from "../../src/system/supervisor.ts";

const [dir, script, job = "{}"] = process.argv.slice(2);
const say = (message) => console.log(JSON.stringify(message));

// Dies between two turns of the event loop, and so not halfway through starting a watchdog.
process.on("SIGUSR2", () => process.kill(process.pid, "SIGKILL"));

say({ ready: true });
await once(process.stdin, "data");
const lock = await acquireLock(dir, { plan: "plan.md" }).catch(
  (error) => void say({ refused: error.kind ?? error.stack }),
);
if (lock) {
  say({ held: true, previous: lock.previous });
  const supervisor = openSupervisor({ mask: (text) => text, token: lock.token, endedFile: lock.endedFile });
  const run = { command: "sh", args: ["-c", script], cwd: dir, env: process.env, ...JSON.parse(job) };
  if (script) say(await supervisor.run(run));
  await once(process.stdin, "data");
  await supervisor.close();
  lock.release();
}
process.stdin.destroy();
