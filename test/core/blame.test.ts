import { describe, expect } from "vitest";
import {
  all,
  bad,
  CHECK,
  checklist,
  edit,
  fail,
  good,
  interrupt,
  meanwhile,
  needs,
  outside,
  phases,
  retry,
  say,
  table,
  times,
  write,
} from "./scripted/table.ts";

const MINUTE = 60_000;
const two = checklist("One", "Two");
const bothDone = { T1: "done 1 checked", T2: "done 1 checked" };
const twoAgents = { agents: ["agent", "other"] };

describe("right blame: the provider", () => {
  const down = fail("outage");
  const needsPerson = (kind) => ({
    plan: two,
    agent: { T2: [fail(kind), good] },
    outcome: { verdict: "WAITING", error: kind, calls: ["work T1", "work T2"] },
    later: [{ outcome: { verdict: "COMPLETED", calls: ["work T1", "work T2", "work T2"], tasks: bothDone } }],
  });

  table({
    "an outage is waited out, for `backoff` and then twice that": {
      settings: { backoffMs: 70 },
      agent: { T1: [down, down, good] },
      outcome: { verdict: "COMPLETED", tasks: { T1: "done 1 checked" }, calls: times(3, "work T1"), waits: [70, 140] },
    },
    "the wait is as long as the provider asks": {
      agent: { T1: [fail("outage", { retryAt: 9000 }), good] },
      outcome: { verdict: "COMPLETED", waits: [9000] },
    },
    "a lasting outage gets three calls, and the next run tries again": {
      agent: { T1: [down, down, down, good] },
      outcome: { verdict: "INCOMPLETE", calls: times(3, "work T1"), tasks: { T1: "pending 0" } },
      later: [{ outcome: { verdict: "COMPLETED", calls: times(4, "work T1") } }],
    },
    "after three calls the next agent takes over, and the first cools down": {
      plan: two,
      settings: twoAgents,
      agent: { work: ({ agent }) => (agent === "other" ? good : down) },
      outcome: { verdict: "COMPLETED", calls: [...times(3, "work T1"), "other work T1", "other work T2"] },
    },
    "at a usage limit the next agent goes on from the partial work, and the first returns after the reset": {
      plan: two,
      settings: twoAgents,
      agent: {
        T1: [
          all(write({ half: "" }), fail("usage-limit", { retryAt: MINUTE })),
          all(
            good,
            meanwhile((world) => Object.assign(world, { now: 2 * MINUTE })),
          ),
        ],
      },
      outcome: {
        calls: ["work T1", "other work T1", "work T2"],
        tasks: bothDone,
        committed: { half: "", "T1.txt": "works", "T2.txt": "works" },
        waits: [],
      },
    },
    "when every agent is at its limit, the earliest reset is waited for": {
      settings: twoAgents,
      agent: { T1: [fail("usage-limit", { retryAt: 9 * MINUTE }), fail("usage-limit", { retryAt: MINUTE }), good] },
      outcome: { calls: ["work T1", "other work T1", "other work T1"], waits: [MINUTE] },
    },
    "a usage limit with no reset time is tried again in half an hour": {
      agent: { T1: [fail("usage-limit"), good] },
      outcome: { tasks: { T1: "done 1 checked" }, waits: [30 * MINUTE] },
    },
    "bounded spend: a usage limit that never lifts ends the run, and the next run waits again": {
      agent: { T1: [...times(13, fail("usage-limit")), good] },
      outcome: { verdict: "INCOMPLETE", calls: times(13, "work T1"), tasks: { T1: "pending 0" } },
      later: [{ outcome: { verdict: "COMPLETED", waits: times(13, expect.any(Number)) } }],
    },
    "another person's login is not held to this one's limit": {
      agent: {
        T1: [
          all(
            fail("usage-limit"),
            meanwhile((world) => Object.assign(world, { isInterrupted: true })),
          ),
          good,
        ],
      },
      outcome: { verdict: "INTERRUPTED" },
      later: [{ flags: { seat: "another" }, outcome: { verdict: "COMPLETED", waits: [] } }],
    },
    "a login that fails waits for a person": needsPerson("login"),
    "an account with no credit waits for a person": needsPerson("no-credit"),
    "a session that is gone is started anew, with no wait": {
      agent: { T1: [{ session: "first" }, fail("session-lost"), good] },
      outcome: {
        tasks: { T1: "done 1 checked" },
        waits: [],
        also: ({ events }) =>
          expect(events.filter(({ topic }) => topic).map(({ session }) => session)).toEqual([
            undefined,
            "first",
            undefined,
          ]),
      },
    },
    "a denied tool, with nothing changed, waits for a person": {
      agent: { T1: { answer: { denials: [{ tool: "Write", fix: "Allow Write." }] } } },
      outcome: {
        verdict: "WAITING",
        reason: /denied the tool Write/,
        hints: ["Allow Write."],
        tasks: { T1: "pending 0" },
      },
    },
    "a denied tool that the agent did without is no matter": {
      agent: { T1: all(good, { answer: { denials: [{ tool: "Write", fix: "Allow Write." }] } }) },
      outcome: { verdict: "COMPLETED" },
    },
  });
});

describe("bounded spend: the cost limit", () => {
  const dear = all(good, { usage: { input: 10, cached: 2, output: 5, usd: 0.75 } });

  table({
    "counts over the plan's life, and only a higher one goes on": {
      plan: two,
      settings: { maxCost: 0.5 },
      agent: { work: dear },
      outcome: { verdict: "INCOMPLETE", reason: /\$0.75.*\$0.50/, hints: [/--max-cost/] },
      later: [
        { outcome: { verdict: "INCOMPLETE", calls: ["work T1"] } },
        {
          flags: { maxCost: 9 },
          outcome: { verdict: "COMPLETED", tasks: bothDone, usage: { input: 20, cached: 4, output: 10, usd: 1.5 } },
        },
      ],
    },
    "that the agent reaches in a call ends the run, at no charge": {
      agent: { T1: fail("budget") },
      outcome: { verdict: "INCOMPLETE", tasks: { T1: "pending 0" } },
    },
  });
});

describe("right blame: the environment", () => {
  const database = (error) => ({ test: (_, { outside }) => outside.isDown && error });
  const goesDown = all(good, meanwhile(outside({ isDown: true })));
  const breaks = (error, calls) => ({
    checks: { task: database(error) },
    agent: { T1: goesDown },
    outcome: { verdict: "WAITING", tasks: { T1: "pending 0" }, files: { "T1.txt": "works" } },
    later: [
      { outcome: { verdict: "WAITING" } },
      { person: [outside({ isDown: false })], outcome: { verdict: "COMPLETED", calls: times(calls, "work T1") } },
    ],
  });
  const failsOnce =
    (name) =>
    (_, { outside }) =>
      outside[name]-- > 0 && `error: ${name} flaked`;

  table({
    "a check that is red where it last passed, and names its cause, costs no attempt": breaks(
      "connect ECONNREFUSED 127.0.0.1:5432",
      1,
    ),
    "a check that is red where it last passed, and looks like the work's, costs no attempt": breaks(
      "error: expected 3 rows",
      2,
    ),
    "a retry rules that the work is at fault after all": {
      ...breaks("connect ECONNREFUSED 127.0.0.1:5432"),
      later: [{ person: [retry("T1")], outcome: { verdict: "BLOCKED", tasks: { T1: "blocked 3" } } }],
    },
    "a retry of another task rules nothing": {
      ...breaks("connect ECONNREFUSED 127.0.0.1:5432"),
      plan: "- [ ] [T0] Ask\n- [ ] [T1] Write it\n",
      agent: { T0: say("PAWL: BLOCKED I cannot"), T1: goesDown },
      outcome: { verdict: "WAITING" },
      later: [{ person: [retry("T0")], outcome: { verdict: "WAITING", tasks: { T0: "pending 1", T1: "pending 0" } } }],
    },
    "--allow-red excuses a check that broke, until the final gate": {
      ...breaks("connect ECONNREFUSED 127.0.0.1:5432"),
      later: [
        {
          flags: { allowRed: true },
          outcome: { verdict: "WAITING", ticks: ["T1"], repairs: [], hints: [/./, /retry gate/] },
        },
      ],
    },
    "a gate that breaks gets no repair": {
      plan: phases(1),
      checks: { phase: database("error: expected 3 rows") },
      agent: { work: goesDown },
      outcome: { verdict: "WAITING", repairs: [], commits: [] },
      later: [{ person: [outside({ isDown: false })], outcome: { verdict: "COMPLETED", calls: ["work P1-T1"] } }],
    },
    "a Verify that names a missing program costs no attempt": {
      plan: "- [ ] [T1] One\n  Verify: `no-such-prover`\n",
      outcome: { verdict: "WAITING", error: /no-such-prover/, tasks: { T1: "pending 0" }, calls: ["work T1"] },
    },
    "a missing program in a script that the agent wrote is its own fault": {
      plan: "- [ ] [T1] Script it\n  Verify: `sh verify.sh`\n",
      commands: {
        "sh verify.sh": (files) =>
          files.script === "typo" ? { output: "sh: 1: typo: not found", code: 127 } : needs("script")(files),
      },
      agent: { T1: [write({ script: "typo" }), write({ script: "true" })] },
      outcome: { verdict: "COMPLETED", tasks: { T1: "done 2 proven" } },
    },
    "a red baseline stops the run; --allow-red excuses it, but not at the final gate": {
      checks: { task: { lint: needs("clean"), test: CHECK } },
      agent: { T1: [bad(), good], work: write({ clean: "" }) },
      outcome: { verdict: "WAITING", calls: [], reason: /Red before any work: lint/ },
      later: [
        {
          flags: { allowRed: true },
          outcome: {
            verdict: "COMPLETED",
            calls: ["work T1", "work T1", "work T2"],
            repairs: [/The check "lint" fails/],
          },
        },
      ],
    },
    "a gate that fails and then passes untouched is reported as flaky": {
      plan: phases(1),
      checks: { phase: { a: failsOnce("a") } },
      agent: { work: all(good, meanwhile(outside({ a: 1 }))) },
      outcome: { verdict: "COMPLETED", calls: ["work P1-T1"], flaky: ["a"] },
    },
    "setup runs before anything else, and teardown however the run ends": {
      settings: { setup: "start", teardown: "true" },
      commands: { start: (_, { outside }) => outside.isDown && "error: no port" },
      agent: { T1: fail("login") },
      outcome: { verdict: "WAITING", checked: ["setup", "baseline final", "teardown"] },
      later: [
        {
          person: [outside({ isDown: true })],
          outcome: {
            reason: "The setup command failed.",
            calls: ["work T1"],
            checked: ["setup", "baseline final", "teardown", "setup", "teardown"],
          },
        },
      ],
    },
    "setup is not run for a plan that is finished": {
      settings: { setup: "true", teardown: "true" },
      later: [
        {
          outcome: {
            also: ({ checked }) => expect(checked.filter((round) => /^(setup|teardown)/.test(round))).toHaveLength(2),
          },
        },
      ],
    },
    "what a person broke while an attempt was open is not charged to it": {
      plan: two,
      agent: { T1: [all(good, interrupt), good] },
      later: [
        {
          person: [edit({ "theirs.txt": "BROKEN" })],
          outcome: { verdict: "WAITING", tasks: { T1: "pending 0", T2: "pending 0" } },
        },
        {
          person: [edit({ "theirs.txt": "mended" })],
          outcome: { verdict: "COMPLETED", calls: ["work T1", "work T1", "work T2"] },
        },
      ],
    },
  });
});
