// Loaded into the real pawl. It sends the process SIGKILL at a write to the ledger, once for each kind of event.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";

const { BOX, KILL_AT } = process.env;
const { appendFileSync } = fs;
const done = `${BOX}/kills`;

fs.appendFileSync = (file, text, ...rest) => {
  if (typeof file !== "number" || !String(text).startsWith('{"v":')) return appendFileSync(file, text, ...rest);
  const { type, phase, task, task_attempt, data } = JSON.parse(text);
  const about = [data.purpose ?? data.topic ?? data.paper, data.tier, Boolean(task), task_attempt, data.tasks];
  const point = `${[type, ...about, phase].join(" ")}\n`;
  const isIntent = type.endsWith("-started") && type !== "run-started" && type !== "attempt-started";
  const moment = isIntent ? "before an effect" : "intent" in data ? "after an effect" : "between effects";
  if (moment !== KILL_AT || (fs.existsSync(done) && fs.readFileSync(done, "utf8").includes(point))) {
    return appendFileSync(file, text, ...rest);
  }
  appendFileSync(done, point);
  // After an effect, the hard case is that its result was never recorded.
  if (moment !== "after an effect") appendFileSync(file, text, ...rest);
  process.kill(process.pid, "SIGKILL");
};
syncBuiltinESMExports();
