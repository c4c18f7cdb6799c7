import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { startPawl } from "./project.ts";

const KILLER = fileURLToPath(new URL("kill-at.mjs", import.meta.url));

/** Repeats a command until it ends by itself. Each run is killed at the first kind of event of its `moment` that none was yet. */
export async function runThroughKills(p, moment, args) {
  const killed = { root: p.root, env: { ...p.env, KILL_AT: moment }, nodeArgs: ["--import", KILLER] };
  let run;
  do run = await startPawl(args, killed).ended;
  while (run.signal === "SIGKILL");
  return run;
}

/** Whether a file written now is a person's. File times move in ticks, and one that ties with the run's end is the run's. */
export function isPastCrash({ root, box }) {
  const [lock, probe] = [join(root, ".git/pawl/lock"), join(box, "now")];
  const stamp = readdirSync(lock).find((name) => name.endsWith(".ended"));
  writeFileSync(probe, "now");
  return stamp !== undefined && statSync(probe).mtimeMs > Math.ceil(statSync(join(lock, stamp)).mtimeMs);
}

/** What must be the same, whether or not the run was killed. */
export async function outcomeOf(p) {
  return {
    files: await p.sh("git ls-files -co -- . ':!.claude' ':!pawl.yaml' | xargs tail -n+1"),
    status: p.git("status", "--porcelain", "--branch"),
    commits: p.git("log", "--format=%s%n%b", "--stat", "--", ".", ":!pawl.yaml").replace(/^Pawl-Intent: .*/gm, ""),
    tasks: (await p.status()).tasks.map(({ id, state, attempts, evidence }) => [id, state, attempts, evidence]),
    deadEnds: (await p.sh("cat .claude/plans/*/scratchpad.md; true")).match(/DEAD-END/g),
  };
}

/** Jobs land in the order that they end, so their commits are compared in any order. */
export async function outcomeAt(p, args) {
  const outcome = await outcomeOf(p);
  return args.includes("--jobs") ? { ...outcome, commits: outcome.commits.trim().split(/\n+/).sort() } : outcome;
}

/** Every process of the run has the test's own folder in its environment. */
export function strays({ box }) {
  if (process.platform !== "linux") return [];
  return readdirSync("/proc").filter((pid) => {
    try {
      return readFileSync(`/proc/${pid}/environ`, "utf8").includes(`BOX=${box}`);
    } catch {
      return false;
    }
  });
}
