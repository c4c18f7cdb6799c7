/**
 * Bugs to plant in the source, to show that the simulator sees them. In the file, `text` gives way to `by`: both are
 * expressions, or both are statements that end in ";". `breaks` matches the complaint, which names the promise.
 * `seed` is a life that shows a rare one. It is tried first, only to save time.
 */
export const BUGS = {
  "the ledger is never synced": {
    file: "ledger/ledger.ts",
    text: "!isFollowedAtOnce(stored)",
    by: "false",
    breaks: /^kill anywhere: the command fails with "The last run died/,
    seed: 29,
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
    breaks: /^earned ticks: T\d is ticked, and no check passed/,
  },
  "an agent's edit to the plan stays": {
    file: "runner/files/managed-files.ts",
    text: "this.write(path, text);",
    by: "this.adopt(path); return [];",
    breaks: /^earned ticks: an agent's tick stands/,
  },
  "a restart resets the attempts": {
    file: "core/run/apply/runs.ts",
    text: "countCrash(state);",
    by: `for (const task of state.tasks.values())
      if (task.state === "blocked") Object.assign(task, { state: "pending", block: undefined, granted: task.attempts });`,
    breaks: /^bounded spend: T\d has had \d+ attempts/,
    seed: 12,
  },
  "a skip clears a block": {
    file: "core/run/apply/transitions.ts",
    text: "task.block ??= task.lastBlock;",
    by: "task.block = undefined;",
    breaks: /^honest verdict: COMPLETED, with work undone/,
    seed: 18,
  },
  "a gate's pass outlives an edit": {
    file: "core/run/apply/transitions.ts",
    text: "state.files.revision++;",
    by: ";",
    breaks: /^honest verdict: COMPLETED, with work undone or unchecked/,
  },
  "an outage is charged": {
    file: "core/agent-failures.ts",
    text: "AGENT_FAILURES[kind]",
    by: 'kind === "outage" ? AGENT_FAILURES.outage.with(0, "agent-correctable") : AGENT_FAILURES[kind]',
    breaks: /^right blame: T\d is charged/,
  },
  "a broken machine is blamed on the task": {
    file: "core/run/rules/attempt.ts",
    text: /placeBlame\(state, outcome, \w+\)/,
    by: "undefined",
    breaks: /^right blame: T\d is charged/,
    seed: 79,
  },
  "no second opinion is asked": {
    file: "core/run/rules/attempt.ts",
    text: "secondOpinion(state, attempt)",
    by: "undefined",
    breaks: /^no brute force: T\d is ticked with a test removed/,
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
  },
  "a comment is not known again": {
    file: "delivery/issue/comments.ts",
    text: "body.startsWith(tagOf(name))",
    by: "body === name",
    breaks: /^kill anywhere: a comment is posted twice/,
  },
  "another clone's record is ignored": {
    file: "delivery/issue/reconcile.ts",
    text: /await is\w*Ahead\(\w+, record\)/,
    by: "false",
    breaks: /^kill anywhere: T.* was worked on after its tick/,
    seed: 18,
  },
  "the supervisor is not closed": {
    file: "runner/start/open-context.ts",
    text: "await supervisor.close();",
    by: ";",
    breaks: /^no strays:/,
  },
};
