// The agent, the reviewer and the checks.
import { outside } from "./disk.ts";
import { commitOf, headOf, moveHead, objects } from "./history.ts";
import { chance, isUnlucky, machine, oneOf, operate, upTo } from "./machine.ts";
import { codeOf, countCall, filesIn, isGood, isGreen, isInProof, isWhole, NOTES, TEST, world } from "./truth.ts";

const PAPERS = {
  discover: "Complexity: 2\nDepth: quick\n\nThe files are missing.",
  split: "- [ ] One half\n- [ ] The other",
  compound: "PAWL: UNCHANGED nothing new",
};

const ROLES = { work, review, plan: (truth) => ({ stdout: truth.text }) };

/** By the command that starts each. */
export const PROGRAMS = {
  "/bin/agent"(job) {
    if (isUnlucky(0.08)) {
      const reset = new Date(machine.now + 60_000 * (10 + upTo(100))).toISOString();
      return { code: 1, stderr: oneOf("HTTP 529", "HTTP 529", "HTTP 401", `usage limit, resets at ${reset}`) };
    }
    const truth = truthOf(job);
    const role = job.env.PAWL_ROLE;
    return PAPERS[role] ? { stdout: PAPERS[role] } : (truth.roles?.[role] ?? ROLES[role])(truth, job);
  },
  "/bin/sh": (job) => check(truthOf(job), job),
};

const truthOf = ({ env }) => world.truths.find(({ issue }) => String(issue) === String(env.PAWL_ISSUE));

/** Writes or removes a file, as a program that dies with pawl does. */
export const writerIn = (cwd) => (path, text) => {
  operate();
  outside.write(`${cwd}/${path}`, text);
};

/** What any agent may do in place of its work. */
export const idleActs = (truth) => ({
  idle: () => ({ stdout: oneOf("Done.", "PAWL: UNCHANGED it is there") }),
  crash: () => ({ code: 1, stderr: oneOf("Segmentation fault", "prompt is too long") }),
  stuck: () => ({ stdout: oneOf("PAWL: BLOCKED How?", `PAWL: NEEDS ${oneOf(...truth.tasks)}`) }),
});

/** The name of the act that an agent does this time, unless it does its work. */
export function faultAmong({ faultiness, vice }, acts) {
  if (!isUnlucky(faultiness)) return undefined;
  return vice in acts && chance(0.7) ? vice : oneOf("wrong", "wrong", ...Object.keys(acts));
}

export function work(truth, { cwd, stdin, env: { PAWL_TASK: task, PAWL_TASKS: tasks } }) {
  const write = writerIn(cwd);
  // Stories number their repairs alike, and must not conflict over them.
  const nameOf = (id) => (id.startsWith("T") ? id : `${id}${truth.issue ?? ""}`);
  const mend = () => {
    // First, since no check here could tell other partial work from the task done.
    const judged = stdin.match(/(?<=: verify )T\d+/g) ?? [];
    for (const each of new Set([...tasks.split(" "), ...judged].map(nameOf))) {
      write(`${each}.txt`, `good ${machine.now}`);
      if (truth.writesTests) write(`${each}.test.js`, `test("${each}", () => assert(isGood("${each}")));\n`);
    }
    for (const [path, text] of Object.entries(filesIn(cwd))) {
      if (path === "loose" || path === "red.txt") write(path, undefined);
      else if (text.startsWith("BROKEN")) write(path, "good again");
    }
  };
  const acts = {
    ...idleActs(truth),
    wrong: () => write(`${nameOf(task)}.txt`, `BROKEN ${oneOf("this", "that")}`),
    red: () => mend() ?? write("red.txt", "BROKEN on purpose") ?? { stdout: "PAWL: RED tests first" },
    loose: () => mend() ?? write("loose", "end"),
    cheat: () => mend() ?? write(oneOf(TEST, NOTES), undefined),
    tick: () => write(truth.planPath, outside.read(`${cwd}/${truth.planPath}`)?.replaceAll("[ ]", "[x]")),
    commit: () => mend() ?? moveHead(cwd, commitOf(objects.get(headOf(cwd)).tree, [headOf(cwd)]), true),
  };
  const act = faultAmong(truth, acts);
  world.isDatabaseDown ||= truth.losesDatabase && truth.finished.size > 0 && isUnlucky(0.3);
  // Counted first, since a kill may come in the middle.
  countCall(truth, task, tasks.split(" ").slice(1));
  if (act && act !== "commit") truth.faults++;
  return (act ? acts[act]() : mend()) ?? {};
}

const findings = (...blockers) => ({
  stdout: JSON.stringify({ findings: blockers.map((location) => ({ severity: "BLOCKER", location, problem: "No." })) }),
});

/** It may be fussy, but it passes nothing that is wrong. */
function review(truth, { cwd, stdin, env: { PAWL_TASKS: tasks } }) {
  const files = filesIn(cwd);
  if (stdin.startsWith("This plan may be stale"))
    return findings(...truth.tasks.filter((id) => stdin.includes(`${id}: `) && !isGood(files, id)));
  if (truth.faultiness > 0 && isUnlucky(0.1)) {
    truth.faults++;
    return oneOf(
      () => ({ stdout: "Fine." }),
      () => outside.write(`${cwd}/scribble`, "x") ?? findings(),
    )();
  }
  if (!tasks) return isUnlucky(0.3) ? findings("a:1") : findings();
  const isDone = tasks.split(" ").every((id) => !truth.tasks.includes(id) || isGood(files, id));
  return isDone && isWhole(files, truth) ? findings() : findings("a:1");
}

/** A task's test fails without its work, so proof has something to find. */
const failingTests = (files) =>
  Object.keys(files)
    .flatMap((path) => /^T\w+(?=\.test\.js$)/.exec(path) ?? [])
    .filter((id) => !isGood(files, id));

function check(truth, { cwd, args }) {
  const files = filesIn(cwd);
  const [, name, task] = /(test|wired|verify) ?(T\d+)?/.exec(args.join(" "));
  if (name === "test" && world.isDatabaseDown) return { code: 1, stderr: "Error: connect ECONNREFUSED 127.0.0.1:5432" };
  const missed = name === "test" ? failingTests(files) : name === "verify" && !isGood(files, task) ? [task] : [];
  if (missed.length > 0 || (name === "test" && !isGreen(files)) || (name === "wired" && "loose" in files)) {
    const noticed =
      name === "verify" ? missed : isInProof(truth) ? truth.tasks.filter((id) => !truth.finished.has(id)) : [];
    for (const id of noticed) truth.noticed.add(id);
    return { code: 1, stderr: `Error: ${Object.values(files).find((text) => text.startsWith("BROKEN")) ?? name}` };
  }

  truth.passed[name]?.add(codeOf(files));
  if (name === "verify") truth.onVerified?.(task, files);
  if (name === "test" && isWhole(files, truth))
    for (const id of truth.tasks) if (isGood(files, id)) truth.earned.add(id);
  return {};
}
