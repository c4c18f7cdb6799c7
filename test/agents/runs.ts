import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFailed } from "vitest";
import { distFile } from "../support/built.ts";
import { startPawl, until } from "../support/project.ts";
import { gitRepo } from "../support/scratch.ts";

export const ONE_TASK = "# Greeting\n\n- [ ] Write hello into greeting.txt\n";
export const NO_FINDINGS = { text: '{"findings":[]}' };
/** Green before the work, and red when a text file holds the wrong thing. */
const CHECK = '#!/bin/sh\nif grep -s wrong *.txt; then echo "Error: a file is misspelt"; exit 1; fi\n';

/** A repository with a plan, for the pawl binary to work on with the real agents in `env`. */
export function planRun(env, settings, plan = ONE_TASK, nodeArgs = []) {
  const yaml = { checks: { task: { spelling: "./check.sh" } }, review: "never", limits: { backoff: 0 }, ...settings };
  const repo = gitRepo({ "plan.md": plan, "check.sh": CHECK, "pawl.yaml": JSON.stringify(yaml) }, env);
  const runs = [];
  const events = () => runs.flatMap(({ seen }) => seen.stdout.split("\n").slice(0, -1)).map((line) => JSON.parse(line));
  /** The events of this type in all runs so far. */
  const all = (type) => events().flatMap((event) => (event.type === type ? { seq: event.seq, ...event.data } : []));

  function start(...flags) {
    const run = startPawl(["work", "plan.md", "--json", ...flags], { ...repo, nodeArgs });
    runs.push(run);
    return {
      kill: run.kill,
      reaches: (condition) => until(condition, run),
      exits: async (code) => expect((await run.ended).code, run.seen.stderr).toBe(code),
    };
  }

  onTestFailed(() =>
    console.log(
      events()
        .flatMap(({ at, message }) => (message ? `${at} ${message}` : []))
        .join("\n"),
    ),
  );

  return {
    ...repo,
    all,
    start,
    work: (code = 0, ...flags) => start(...flags).exits(code),
    status: () =>
      JSON.parse(
        execFileSync(process.execPath, [distFile("pawl.js"), "status", "plan.md", "--json"], { cwd: repo.root, env }),
      ),
    read: (path) => readFileSync(join(repo.root, path), "utf8"),
    /** Each call's agent, and its end or the kind of its failure. */
    calls: () =>
      all("call-ended").map(({ intent, answer }) => {
        const { agent } = all("call-started").find(({ seq }) => seq === intent);
        return `${agent} ${answer.failure?.kind ?? answer.end}`;
      }),
    /** Found by their folder, and so not in the way that pawl finds them. */
    processes: () => workingIn(repo.root),
  };
}

function workingIn(dir) {
  if (process.platform !== "linux") {
    return execFileSync("sh", ["-c", 'lsof -a -d cwd -t "$0"; true', dir], { encoding: "utf8" }).match(/\d+/g) ?? [];
  }
  return readdirSync("/proc").filter((pid) => {
    try {
      return readlinkSync(`/proc/${pid}/cwd`) === dir;
    } catch {
      return false;
    }
  });
}
