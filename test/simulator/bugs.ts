/**
 * Bugs to plant in the source, to show that the simulator sees them. In the file, `text` gives way to `by`: both are
 * expressions, or both are statements that end in ";". `breaks` matches the complaint, which names the promise.
 * `where` narrows the search to the scenarios that can show it.
 */
export const BUGS = {
  "the ledger is never synced": {
    file: "ledger/ledger.ts",
    text: "!isFollowedAtOnce(stored)",
    by: "false",
    breaks: /^kill anywhere: (T\d+ was worked on after its tick|the command fails with "The last run died)/,
  },
  "a file is renamed into place unsynced": {
    file: "system/disk.ts",
    text: /(?<=flush: )true/,
    by: "false",
    breaks: /^kill anywhere: the command fails with "Unexpected end of JSON/,
  },
  "a torn entry is left in the ledger": {
    file: "ledger/ledger.ts",
    text: "!intact",
    by: "!existsSync(path)",
    breaks: /^kill anywhere: the command fails with .*the ledger is damaged/,
  },
  "the tick comes before the checks": {
    file: "core/run/rules/attempt.ts",
    text: "outcome.failed && !mayHold(state, attempt)",
    by: "outcome.failed = undefined",
    breaks: /^earned ticks: T\d+ is ticked, and no check passed/,
  },
  "an agent's edit to the plan stays": {
    file: "runner/files/managed-files.ts",
    text: "this.write(path, text);",
    by: "this.adopt(path); return [];",
    breaks: /^earned ticks: an agent's tick stands/,
    where: { kind: "plan", faultiness: 0.9, vice: "tick", isGentle: true },
  },
  "a restart resets the attempts": {
    file: "core/run/apply/runs.ts",
    text: "countCrash(state);",
    by: `for (const task of state.tasks.values())
      if (task.state === "blocked") Object.assign(task, { state: "pending", block: undefined, granted: task.attempts });`,
    breaks: /^bounded spend: T\d+ has had \d+ attempts/,
    where: { kind: "plan", faultiness: 0.9, vice: "wrong", isGentle: true },
  },
  "a skip clears a block": {
    file: "core/run/apply/transitions.ts",
    text: "task.block ??= task.lastBlock;",
    by: "task.block = undefined;",
    breaks: /^honest verdict: COMPLETED, with work undone/,
    where: { kind: "plan", faultiness: 0.6, isGentle: true },
  },
  "a gate's pass outlives an edit": {
    file: "core/run/apply/transitions.ts",
    text: "state.files.revision++;",
    by: ";",
    breaks: /^honest verdict: COMPLETED, with work unchecked/,
    where: { kind: "plan", faultiness: 0, isGentle: true },
  },
  "an outage is charged": {
    file: "core/agent-failures.ts",
    text: "AGENT_FAILURES[kind]",
    by: 'kind === "outage" ? AGENT_FAILURES.outage.with(0, "agent-correctable") : AGENT_FAILURES[kind]',
    breaks: /^right blame: T\d+ is charged/,
    where: { kind: "plan", faultiness: 0, isGentle: true },
  },
  "a broken machine is blamed on the task": {
    file: "core/run/rules/attempt.ts",
    text: "placeBlame(state, outcome, inDoubt)",
    by: "undefined",
    breaks: /^right blame: T\d+ is charged/,
    where: { kind: "plan", faultiness: 0, losesDatabase: true, isGentle: true },
  },
  "no second opinion is asked": {
    file: "core/run/rules/attempt.ts",
    text: "secondOpinion(state, attempt)",
    by: "undefined",
    breaks: /^no brute force: T\d+ is ticked with a test removed/,
    where: { kind: "plan", faultiness: 0.9, vice: "cheat", isGentle: true },
  },
  "the user's file is committed": {
    file: "core/run/commits.ts",
    text: "work.filter((path) => !theirs.has(path))",
    by: "[...work, ...theirs]",
    breaks: /^nothing lost: the user's notes are committed/,
  },
  "a blocked task takes earlier work with it": {
    file: "core/run/apply/transitions.ts",
    text: /task\.base(?=, keepAs)/,
    by: "state.files.since.start",
    breaks: /^nothing lost: the work of a done task is gone/,
    where: { kind: "plan", faultiness: 0.6, isGentle: true },
  },
  "a comment is not known again": {
    file: "delivery/issue/comments.ts",
    text: "body.startsWith(tagOf(name))",
    by: "body === name",
    breaks: /^kill anywhere: a comment is posted twice/,
    where: { kind: "issue" },
  },
  "another clone's record is ignored": {
    file: "delivery/issue/reconcile.ts",
    text: /await is\w*Ahead\(\w+, record\)/,
    by: "false",
    breaks: /^kill anywhere: T.* was worked on after its tick/,
    where: { kind: "issue" },
  },
  "the supervisor is not closed": {
    file: "runner/start/open-context.ts",
    text: "await supervisor.close();",
    by: ";",
    breaks: /^no strays:/,
  },
  "a story starts before the one that it needs": {
    file: "core/epic/base-branch.ts",
    text: "unfinished.length > 0",
    by: "(unmerged.length = 0)",
    breaks: /^earned ticks: #\d starts without the work of a story that it needs/,
    where: { kind: "epic" },
  },
  "a story's worktree is used half made": {
    file: "delivery/epic/worktrees.ts",
    text: "followPointer(home).root === found.root",
    by: "true",
    breaks: /^kill anywhere: a story runs in a worktree that the checkout cannot find/,
    where: { kind: "epic" },
  },
  "a step is done by an earlier file": {
    file: "runner/files/artifacts.ts",
    text: "stats.ctimeMs < since",
    by: "false",
    breaks: /^earned ticks: T\d+ is done, and no check passed on its work/,
    where: { kind: "team", faultiness: 0.9, vice: "idle", isStale: true, isGentle: true },
  },
};
