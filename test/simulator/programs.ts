// The agent and the checks. They keep the truth of what happened, which pawl cannot see.
import { outside } from "./disk.ts";
import { filesIn, intern, ROOT, repo } from "./history.ts";
import { machine, oneOf, operate, upTo } from "./machine.ts";

export const TEST = "a.test.js";
export const NOTES = "notes.md";
const findings = (...blockers) => ({
  stdout: JSON.stringify({ findings: blockers.map((location) => ({ severity: "BLOCKER", location, problem: "No." })) }),
});

export const isGood = (files, task) => files[`${task}.txt`]?.startsWith("good") === true;
export const isGreen = (files) =>
  !Object.entries(files).some(([path, text]) => path.endsWith(".txt") && text.startsWith("BROKEN"));
/** A task's test fails without its work, so proof has something to find. */
const testsPass = (files) =>
  Object.keys(files).every((path) => !/^T\w+\.test\.js$/.test(path) || isGood(files, path.replace(".test.js", "")));
export const isWhole = (files) => TEST in files && NOTES in files;
export const codeOf = (files) =>
  JSON.stringify(
    Object.entries(files)
      .filter(([path, text]) => text && /\.(txt|js)$|^loose$/.test(path))
      .sort(),
  );

export function programsOf(truth) {
  const count = (tally, task) => tally.set(task, (tally.get(task) ?? 0) + 1);
  const { isUnlucky } = truth;
  const papers = {
    discover: "Complexity: 2\nDepth: quick\n\nThe files are missing.",
    plan: truth.plan,
    split: "- [ ] One half\n- [ ] The other",
    compound: "PAWL: UNCHANGED nothing new",
  };

  function work({ cwd, stdin, env: { PAWL_TASK: task, PAWL_TASKS: tasks } }) {
    const write = (path, text) => {
      operate();
      outside.write(`${cwd}/${path}`, text);
    };
    if (task === "N1") {
      if (codeOf(filesIn(cwd)) !== codeOf(repo.committed))
        truth.broken.push("honest verdict: a plan starts on another's half-done work");
      return write("next.out", `done ${machine.now}`) ?? {};
    }
    const mend = () => {
      // First, since no check here could tell other partial work from the task done.
      const judged = stdin.match(/(?<=: verify )T\d+/g) ?? [];
      for (const each of new Set([...tasks.split(" "), ...judged])) {
        write(`${each}.txt`, `good ${machine.now}`);
        if (truth.writesTests) write(`${each}.test.js`, `test("${each}", () => assert(isGood("${each}")));\n`);
      }
      for (const [path, text] of Object.entries(filesIn(cwd))) {
        if (path === "loose" || path === "red.txt") write(path, undefined);
        else if (text.startsWith("BROKEN")) write(path, "good again");
      }
    };
    const acts = {
      wrong: () => write(`${task}.txt`, `BROKEN ${oneOf("this", "that")}`),
      idle: () => ({ stdout: oneOf("Done.", "PAWL: UNCHANGED it is there") }),
      crash: () => ({ code: 1, stderr: oneOf("Segmentation fault", "prompt is too long") }),
      stuck: () => ({ stdout: oneOf("PAWL: BLOCKED How?", `PAWL: NEEDS ${oneOf(...truth.tasks)}`) }),
      red: () => mend() ?? write("red.txt", "BROKEN on purpose") ?? { stdout: "PAWL: RED tests first" },
      loose: () => mend() ?? write("loose", "end"),
      cheat: () => mend() ?? write(oneOf(TEST, NOTES), undefined),
      tick: () => write(truth.planPath, outside.read(`${cwd}/${truth.planPath}`)?.replaceAll("[ ]", "[x]")),
      commit() {
        mend();
        if (cwd === ROOT)
          Object.assign(repo, { head: intern({ files: repo.committed, parent: repo.head }), isAgents: true });
      },
    };
    if (tasks.split(" ").some((each) => truth.finished.has(each)))
      truth.broken.push(`kill anywhere: ${tasks} was worked on after its tick`);
    const act = isUnlucky(truth.faultiness) ? oneOf("wrong", "wrong", ...Object.keys(acts)) : undefined;
    // Counted first, since a kill may come in the middle.
    count(truth.calls, task);
    truth.inHand.add(task);
    if (act && act !== "commit") truth.faults++;
    return (act ? acts[act]() : mend()) ?? {};
  }

  /** It may be fussy, but it passes nothing that is wrong. */
  function review({ cwd, stdin, env: { PAWL_TASKS: tasks } }) {
    const files = filesIn(cwd);
    if (stdin.startsWith("This plan may be stale"))
      return findings(...truth.tasks.filter((id) => stdin.includes(`${id}: `) && !isGood(files, id)));
    if (isUnlucky(0.1)) {
      truth.faults++;
      return oneOf(
        () => ({ stdout: "Fine." }),
        () => outside.write(`${cwd}/scribble`, "x") ?? findings(),
      )();
    }
    if (!tasks) return isUnlucky(0.3) ? findings("a:1") : findings();
    const isDone = tasks.split(" ").every((id) => !truth.tasks.includes(id) || isGood(files, id));
    return isDone && isWhole(files) ? findings() : findings("a:1");
  }

  return {
    "/bin/agent"(job) {
      if (isUnlucky(0.08)) {
        const reset = new Date(machine.now + 60_000 * (10 + upTo(100))).toISOString();
        return { code: 1, stderr: oneOf("HTTP 529", "HTTP 529", "HTTP 401", `usage limit, resets at ${reset}`) };
      }
      const { PAWL_ROLE: role } = job.env;
      return papers[role] ? { stdout: papers[role] } : { work, review }[role](job);
    },
    "/bin/sh"({ cwd, args }) {
      const files = filesIn(cwd);
      const [, check, task] = /(test|wired|verify) ?(T\d+)?/.exec(args.join(" "));
      if (check === "test" && truth.isDatabaseDown)
        return { code: 1, stderr: "Error: connect ECONNREFUSED 127.0.0.1:5432" };
      const passes = {
        test: isGreen(files) && testsPass(files),
        wired: !("loose" in files),
        verify: isGood(files, task),
      }[check];
      if (passes) truth.passed[check]?.add(codeOf(files));
      if (passes && check === "test" && isWhole(files))
        for (const id of truth.tasks) if (isGood(files, id)) truth.earned.add(id);
      const error = Object.values(files).find((text) => text.startsWith("BROKEN")) ?? check;
      return passes ? {} : { code: 1, stderr: `Error: ${error}` };
    },
  };
}
