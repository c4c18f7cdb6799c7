import { describe, expect } from "vitest";
import {
  all,
  bad,
  checklist,
  decide,
  edit,
  editPlan,
  fail,
  good,
  interrupt,
  meanwhile,
  object,
  phases,
  restore,
  retry,
  rewind,
  say,
  script,
  skip,
  split,
  table,
  times,
  write,
} from "./scripted/table.ts";

const three = checklist("One", "Two", "Three");
const tick = editPlan((text) => text.replace("[ ]", "[x]"));

describe("the next run finds a blocker", () => {
  const blocked = (later, more) => ({
    plan: "- [ ] [T1] One\n  Verify: `grep works`\n- [ ] [T2] Two\n  Depends: T1\n",
    commands: { "grep works": (files) => files["T1.txt"] !== "works" && "error: it does not work" },
    settings: { retries: 1 },
    agent: { T1: bad() },
    outcome: { verdict: "BLOCKED", calls: times(2, "work T1") },
    later,
    ...more,
  });
  const grantsMore = (act) =>
    blocked([
      { ...act, outcome: { verdict: "BLOCKED" } },
      { outcome: { verdict: "BLOCKED", tasks: { T1: "blocked 4", T2: "pending 0" }, calls: times(4, "work T1") } },
    ]);
  const frees = (act) =>
    blocked([
      {
        ...act,
        outcome: {
          verdict: "BLOCKED",
          tasks: { T1: "skipped 2", T2: "done 1 checked" },
          calls: ["work T1", "work T1", "work T2"],
        },
      },
      { person: [script({ T1: good }), retry("T1")], outcome: { verdict: "COMPLETED" } },
    ]);

  table({
    "retry grants N+1 more attempts": grantsMore({ person: [retry("T1")] }),
    "--from grants N+1 more attempts": grantsMore({ flags: { from: "T1" } }),
    "a person's fix is verified first, with no agent": blocked([
      {
        person: [edit({ "T1.txt": "works" })],
        outcome: {
          verdict: "COMPLETED",
          calls: ["work T1", "work T1", "work T2"],
          tasks: { T1: "done 2 proven", T2: "done 1 checked" },
        },
      },
    ]),
    "another change to the tree is verified, and then the task is retried": blocked([
      {
        person: [edit({ "other.md": "mine" }), script({ T1: good })],
        outcome: { calls: [...times(3, "work T1"), "work T2"], tasks: { T1: "done 3 proven", T2: "done 1 checked" } },
      },
    ]),
    "a person's fix that a second opinion refuses goes to an agent, at no charge": blocked(
      [
        {
          person: [edit({ "T1.txt": "half" }), script({ T1: good, review: object("It is half done.") })],
          outcome: { calls: ["work T1", "work T1", "review T1", "work T1"], tasks: { T1: "done 3 checked" } },
        },
      ],
      { plan: checklist("One") },
    ),
    "a change to a file that the task names is checked as its work": blocked(
      [
        {
          person: [edit({ "T1.txt": "mine" })],
          outcome: { calls: ["work T1", "work T1", "review T1"], tasks: { T1: "done 2 found" } },
        },
      ],
      { plan: checklist("One") },
    ),
    "a tick is taken as claimed": blocked(
      [
        {
          person: [tick],
          outcome: { verdict: "COMPLETED", tasks: { T1: "done 2 claimed" }, calls: times(2, "work T1") },
        },
      ],
      { plan: checklist("One") },
    ),
    "honest verdict: skip frees its dependants, and the verdict stays BLOCKED": frees({ person: [skip("T1")] }),
    "honest verdict: --skip-blockers frees its dependants, and the verdict stays BLOCKED": frees({
      flags: { skipBlockers: true },
    }),
    "after a skip the final gate waits, and runs once the task is deleted": blocked([
      { flags: { skipBlockers: true }, outcome: { hints: [/To finish without T1/, /final checks wait/] } },
      { person: [editPlan(() => "- [x] [T2] Two\n")], outcome: { verdict: "COMPLETED" } },
    ]),
    "honest verdict: a skip does not clear a block that a retry had lifted": blocked([
      { person: [retry("T1"), skip("T1")], outcome: { verdict: "BLOCKED" } },
    ]),
    "restore brings its work back, and rewind takes it out again": blocked([
      { person: [restore("T1")], run: false, outcome: { files: { "T1.txt": /BROKEN/ } } },
      { person: [rewind("T1")], run: false, outcome: { files: {} } },
      {
        person: [restore("T1"), edit({ "T1.txt": "works" })],
        outcome: { verdict: "COMPLETED", calls: ["work T1", "work T1", "work T2"] },
      },
    ]),
    "split has it divided, once": blocked(
      [
        {
          person: [split("T1")],
          outcome: { verdict: "COMPLETED", calls: ["work T1", "work T1", "split T1", "work T1a", "work T1b"] },
        },
      ],
      { plan: checklist("One") },
    ),
  });
});

describe("rewind", () => {
  const append = ({ task, files }) => write({ shared: `${files.shared ?? ""}${task} ` });

  table({
    "takes out a task and those after it, and restore undoes that": {
      plan: three,
      later: [
        { person: [rewind("T2")], run: false, outcome: { ticks: ["T1"], files: { "T1.txt": "works" } } },
        {
          person: [restore("T2")],
          outcome: { verdict: "COMPLETED", calls: ["work T1", "work T2", "work T3", "review T2", "work T3"] },
        },
      ],
    },
    "nothing lost: restoring each rewound task brings all of them back, in order": {
      plan: phases(2, 1),
      agent: { work: append },
      later: [
        { person: [rewind("P1-T2")], run: false, outcome: { plan: expect.not.stringContaining("COMPLETED") } },
        {
          person: [restore("P1-T2"), restore("P2-T1")],
          outcome: {
            verdict: "COMPLETED",
            calls: ["work P1-T1", "work P1-T2", "work P2-T1", "review P2-T1"],
            committed: { shared: "P1-T1 P1-T2 P2-T1 " },
          },
        },
      ],
    },
  });
});

describe("a decision that makes no sense is refused, with the reason", () => {
  const refused = (person, refusals, row) => ({ ...row, later: [{ person, run: false, outcome: { refusals } }] });

  table({
    "about a task that is done, or unknown": refused(
      [retry("T9"), retry("T1"), restore("T1"), skip("gate")],
      [/no task T9/, /T1 is done/, /T1 is done/, /no task gate/],
    ),
    "about work that there is not": refused([restore("T1"), rewind("T2")], [/No work on T1/, /no work by pawl on T2/], {
      plan: three,
      agent: { T1: fail("login") },
    }),
    "about a person's step": refused([retry("T1")], [/gives T1 to a person/], {
      plan: checklist("USER STEP: Sign it"),
    }),
    "about an approval that nobody awaits": refused([decide({ kind: "approve" })], [/No discovery or plan is waiting/]),
    "a second split": refused([split("T1")], [/already split into T1a, T1b/], {
      agent: { T1: fail("out-of-time"), work: fail("login") },
    }),
    "a blocked task's restored work must be checked before another's comes back": refused(
      [restore("T1"), restore("T2")],
      [/T1 has not been checked yet/],
      { plan: checklist("One", "Two"), settings: { retries: 0 }, agent: { work: bad() } },
    ),
  });
});

describe("during a run", () => {
  const stop = decide({ kind: "stop" });

  table({
    "skip and stop are taken up between attempts": {
      plan: three,
      agent: {
        T1: all(
          good,
          meanwhile((world) => [skip("T2")(world), stop(world)]),
        ),
      },
      outcome: {
        verdict: "INCOMPLETE",
        tasks: { T1: "done 1 checked", T2: "skipped 0", T3: "pending 0" },
        commits: ["T1"],
        calls: ["work T1"],
      },
    },
    "a block outranks a stop, which is still the reason": {
      plan: three,
      agent: { T1: all(say("PAWL: BLOCKED Why?"), meanwhile(stop)) },
      outcome: { verdict: "BLOCKED", reason: "Stopped, as asked." },
    },
  });
});

table({
  "a hint starts an open attempt again, at no charge": {
    agent: { T1: [all(bad(), { session: "first" }, interrupt), good] },
    later: [
      {
        person: [retry("T1", "Mind the comma.")],
        outcome: {
          tasks: { T1: "done 1 checked" },
          also: (world) => expect(world.last("call-started").session).toBeUndefined(),
        },
      },
    ],
  },
  "a retry asks for an optional task": {
    plan: "- [ ] 1. One\n- [ ]* 2. Two\n",
    outcome: { verdict: "COMPLETED", calls: ["work 1"] },
    later: [{ person: [retry("2")], outcome: { verdict: "COMPLETED", calls: ["work 1", "work 2"] } }],
  },
});

describe("what a blocked task suggests", () => {
  const suggests = (row, wanted) => ({
    ...row,
    outcome: {
      also: (world) =>
        expect(world.status().tasks[0].block.suggestions).toEqual(wanted.map((each) => expect.stringMatching(each))),
    },
  });
  const asks = { T1: say("PAWL: BLOCKED Which?") };

  table({
    "after failures, the check's advice and the ways on": suggests({ agent: { T1: bad() } }, [
      /^The check "test"/,
      /pawl retry T1 "a hint"/,
      /pawl diff T1/,
      /pawl skip T1/,
    ]),
    "after a question, the answer, with the plan where several run": suggests(
      { agent: asks, settings: { slug: "my plan" } },
      [/Answer it: pawl retry T1 --plan 'my plan'/, /pawl skip/],
    ),
    "where nobody has the clone, a reply": suggests({ agent: asks, settings: { byReply: true } }, [
      /Reply on the issue/,
    ]),
    "for a person's step, the tick": suggests({ plan: checklist("USER STEP: Sign it") }, [/tick its box/]),
  });
});
