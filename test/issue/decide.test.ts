import { describe, expect, test } from "vitest";
import { decideIssue } from "../../src/core/issue/decide.ts";
import { goalOf, moveToGoal } from "../../src/core/issue/reconcile.ts";

const MINUTE = 60_000;
const POLL = 15_000;
const pull = (more) => ({ number: 2, state: "open", head: "head", base: "main", labels: [], url: "URL", ...more });
const origin = (facts, more) => ({ branch: "feat/1", base: "main", pushed: "head", record: { facts }, ...more });
const plan = (verdict, more) => ({ verdict, reason: "Why.", hints: [], ...more });
const review = (id, more) => ({ id, author: "ann", verdict: "changes", body: "Mend it.", notes: [], ...more });
const work = (more) => ({ root: "/work", uncommitted: [], hasCommits: true, repairKeys: [], ...more });
const job = (state, more) => ({ name: "test", state, trigger: "push", ...more });
const look = (state, more) => ({
  pull: pull(),
  isMoved: false,
  reviews: [],
  conflicts: [],
  jobs: state === "none" ? [] : [job(state)],
  ...more,
});
const held = (ms, key = "test green") => ({ steady: { key, since: -ms }, waiting: waited(ms) });
const waited = (ms, pauses = 9) => ({ since: -ms, pauses });
const story = (more) => ({ base: "main", trunk: "main", branches: ["feat/9"], merged: [], merge: false, ...more });

// How far a round has come.
const READ = { issue: { key: 1, isOpen: true, url: "ISSUE" }, origin: origin({}) };
const APPROVED = { ...READ, approval: {} };
const RAN = { ...APPROVED, status: plan("COMPLETED") };
const PUBLISHED = { ...RAN, isPublished: true };
const OPENED = { ...PUBLISHED, work: work(), pull: pull() };
const VERIFIED = { ...OPENED, origin: origin({ verified: "head" }), verifiedAt: 0 };

const ends = (verdict, reason, more) => ({
  type: "end",
  ending: { verdict, reason: expect.stringContaining(reason), ...more },
});
const summarised = (...args) => ["post-summary", ends(...args)];
const PASSED = [{ type: "record-verified", head: "head" }, "post-summary"];
const again = (isMove) => ({ type: "read-forge", isMove });

/** A row is `name: [round, actions, the rest of the view]`. An action given as a string is its type. */
function table(rows, shared = {}) {
  test.each(Object.entries(rows))("%s", (_, [round, actions, more]) => {
    const view = { now: 0, timing: { poll: POLL, ci: 60 * MINUTE }, moves: 0, round, ...shared, ...more };
    expect(decideIssue(view)).toMatchObject(actions.map((each) => (typeof each === "string" ? { type: each } : each)));
  });
}

describe("before the plan runs", () => {
  const closed = { ...READ.issue, isOpen: false };
  table({
    "the forge is read first": [undefined, ["read-forge"]],
    "a merged pull request completes even a closed issue": [
      { ...READ, issue: closed, pull: pull({ state: "merged" }) },
      [ends("COMPLETED", "Its pull request is merged")],
    ],
    "an issue that was closed with nothing merged is left alone": [
      { ...READ, issue: closed },
      [ends("INCOMPLETE", "#1 is closed")],
    ],
    "a pull request that a person closed blocks it": [
      { ...READ, pull: pull({ state: "closed" }), holdsClosedPull: true },
      [ends("BLOCKED", "A person closed its pull request", { awaitsPull: 2 })],
    ],
    "until its branch is deleted": [{ ...READ, pull: pull({ state: "closed" }) }, ["check-approval"]],
    "a stranger's issue waits": [
      { ...READ, approval: { waitsFor: "A maintainer must reply" } },
      [ends("WAITING", "A maintainer must reply", { awaitsApproval: true })],
    ],
    "the clone is brought into line with origin": [APPROVED, ["reconcile"]],
  });
});

describe("earned ticks: after reconciling", () => {
  const tasks = [
    { id: "T1", state: "done", evidence: "checked" },
    { id: "T2", state: "done", evidence: "claimed" },
    { id: "T3", state: "pending", evidence: null },
  ];
  const at = (checkout, more) => ({ ...APPROVED, checkout: { head: "head", tasks, ...checkout }, ...more });
  const runs = (isVerified) => [{ type: "run-plan", isVerified }];
  table({
    "ticks whose commits are on the branch stay": [at({}), runs(false)],
    "pawl's ticks go with their commits, and a person's stay": [
      at({ hasLostCommits: true }),
      ["note", { type: "untick", tasks: ["T1"] }, "run-plan"],
    ],
    "they stay while this tree holds uncommitted work": [
      at({ hasLostCommits: true, holdsUncommittedWork: true }),
      runs(false),
    ],
    "a head that has passed is not verified again": [at({}, { origin: VERIFIED.origin }), runs(true)],
    "a local commit on top of it is": [at({ head: "newer" }, { origin: VERIFIED.origin }), runs(false)],
    "and so is one that a person pushed": [at({}, { origin: origin({ verified: "older" }) }), runs(false)],
  });

  test.each([
    [{ pushed: "theirs" }, false, "theirs"],
    [{ record: { facts: {} } }, true, "base"],
    [{ record: { facts: {} } }, false, undefined],
    [{ record: { facts: { head: "deleted" } } }, true, undefined],
  ])("with %j at origin, and overtaken %s, the branch belongs at %s", (facts, isOvertaken, goal) => {
    expect(goalOf({ baseTip: "base", ...facts }, isOvertaken)).toBe(goal);
  });

  test.each([
    [{ isBehind: true }, "reset"],
    [{ isAhead: true }, "stay"],
    [{ isAhead: true, isOvertaken: true }, "reset"],
    [{ isAhead: true, isLastPushed: true }, "reset"],
    [{}, "merge"],
  ])("a local branch that is %j: %s", (local, move) => expect(moveToGoal(local)).toBe(move));
});

describe("after the plan has run", () => {
  const ended = (status, more) => ({ ...PUBLISHED, status, ...more });
  const gated = plan("WAITING", { gate: { stage: "plan" } });
  const hints = ["A maintainer can reply at ISSUE"];
  table({
    "it is published, however it ended": [{ ...RAN, status: plan("INTERRUPTED") }, ["publish"]],
    "someone else's push begins a new round": [{ ...RAN, isBranchMoved: true }, ["read-forge"]],
    "also for a blocked plan": [ended(plan("BLOCKED"), { isBranchMoved: true }), ["read-forge"]],
    "but not for one at a limit": [ended(plan("INCOMPLETE"), { isBranchMoved: true }), [ends("INCOMPLETE", "Why.")]],
    "a limit ends it": [ended(plan("INCOMPLETE")), summarised("INCOMPLETE", "Why.", { hints: [] })],
    "a blocker looks for replies": [ended(plan("BLOCKED")), ["take-replies"]],
    "a reply that came meanwhile is taken up": [ended(plan("BLOCKED"), { isAnswered: true }), ["read-forge"]],
    "with none, it says where to reply": [
      ended(plan("BLOCKED"), { isAnswered: false }),
      summarised("BLOCKED", "Why.", { hints }),
    ],
    "an approval is awaited with no summary": [
      ended(gated, { isAnswered: false }),
      [ends("WAITING", "Why.", { hints, awaitsApproval: true })],
    ],
    "a complete plan has its branch read": [PUBLISHED, ["read-work"]],
    "honest verdict: checks that passed on uncommitted changes open nothing": [
      { ...PUBLISHED, work: work({ uncommitted: ["a.txt"] }) },
      summarised("WAITING", "uncommitted changes to a.txt"),
    ],
    "nor does an empty branch": [
      { ...PUBLISHED, work: work({ hasCommits: false }) },
      summarised("WAITING", "feat/1 has nothing that main lacks"),
    ],
    "a pull request is opened": [{ ...PUBLISHED, work: work() }, ["open-pull"]],
    "also after a closed one": [{ ...OPENED, pull: pull({ state: "closed" }) }, ["open-pull"]],
    "an open one is looked at": [OPENED, [{ type: "read-feedback", pull: 2, head: "head" }]],
    "a verified one is ready": [VERIFIED, [ends("COMPLETED", "The pull request is ready: URL")]],
  });
});

describe("CI", () => {
  const sees = (state, more) => ({ ...OPENED, feedback: look(state), ...more });
  const silent = (ciHistory, ms = 0, more = {}) => sees("none", { ciHistory, waiting: waited(ms), ...more });
  const waits = (ms = POLL) => [{ type: "wait", ms }];
  const bot = (hasWorkflows, ms = 0) => ({
    ...OPENED,
    ...held(ms, "cla green"),
    feedback: look("green", { jobs: [{ name: "cla", state: "green" }] }),
    ciHistory: hasWorkflows === undefined ? undefined : { hasWorkflows },
  });
  const lacking = (ms) => sees("green", { ...held(ms), requiredChecks: ["test", "build"] });
  const TOO_LONG = summarised("INCOMPLETE", "CI has not finished");
  table({
    "green is looked at again": [sees("green"), ["note", { type: "wait", steady: { key: "test green", since: 0 } }]],
    "until it has held for two polls": [sees("green", held(2 * POLL - 1)), waits()],
    "and then passes": [sees("green", held(2 * POLL)), PASSED],
    "a change begins that anew": [sees("green", held(MINUTE, "test pending")), [{ steady: { since: 0 } }]],
    "green that comes just at the limit may still hold": [sees("green", { waiting: waited(60 * MINUTE) }), waits()],
    "but cannot keep changing for ever": [sees("green", { waiting: waited(61 * MINUTE) }), TOO_LONG],
    "a head that has passed before passes at once": [sees("green", { origin: VERIFIED.origin }), PASSED],
    "honest verdict: a bot's green status has the workflow files looked at": [bot(), ["read-ci-history"]],
    "a workflow that is set up gets eight polls to appear beside it": [bot(true, 8 * POLL - 1), waits()],
    "and may have no job for this change": [bot(true, 8 * POLL), PASSED],
    "with no workflow, a status is all there is": [bot(false, 2 * POLL), PASSED],
    "a required check that has not reported is waited for": [lacking(30 * MINUTE), waits()],
    "and is named at the limit": [
      lacking(60 * MINUTE),
      summarised("INCOMPLETE", "CI has not finished", {
        hints: [expect.any(String), expect.stringMatching(/: build$/)],
      }),
    ],
    "silence never passes where a check is required": [silent({}, 30 * MINUTE, { requiredChecks: ["build"] }), waits()],
    "a cancelled job gets time to be replaced": [sees("stopped"), ["note", "wait"]],
    "right blame: and then goes to a person, with no repair": [
      sees("stopped", held(2 * POLL, "test stopped")),
      summarised("WAITING", "cancelled, or needs a person, on URL: test", { awaitsPull: 2 }),
    ],
    "red is repaired": [sees("red"), [{ type: "repair", key: "ci head" }, "read-forge"]],
    "red on a new commit is repaired again": [
      sees("red", { work: work({ repairKeys: ["ci older"] }) }),
      ["repair", "read-forge"],
    ],
    "bounded spend: red after a repair that changed nothing blocks it": [
      sees("red", { work: work({ repairKeys: ["ci head"] }) }),
      summarised("BLOCKED", "its repair changed nothing"),
    ],
    "pending is waited for, which is said once": [sees("pending"), ["note", ...waits(1000)]],
    "each pause is twice the last": [sees("pending", { waiting: waited(3000, 2) }), waits(4000)],
    "up to the limit": [sees("pending", { waiting: waited(60 * MINUTE) }), TOO_LONG],
    "silence has other commits looked at": [sees("none"), ["read-ci-history"]],
    "silence passes at once where nothing is set up": [silent({ hasWorkflows: false }), PASSED],
    "or where the last verified commit had none": [silent({ hasWorkflows: true, ranOnVerified: false }), PASSED],
    "a CI that is set up gets eight polls": [silent({ hasWorkflows: true }, 8 * POLL - 1), waits()],
    "so does one that reported on the base": [silent({ ranOnBase: true }, 8 * POLL - 1), waits()],
    "and then pawl's own checks stand": [silent({ hasWorkflows: true }, 8 * POLL), ["note", ...PASSED]],
    "silence never passes where CI has run before": [silent({ ranOnVerified: true }, 60 * MINUTE), TOO_LONG],
    "nor after a repair for CI": [silent({}, 30 * MINUTE, { work: work({ repairKeys: ["ci older"] }) }), waits()],
    "a merge or a close meanwhile begins a new round": [
      { ...OPENED, feedback: look("green", { pull: pull({ state: "closed" }) }) },
      ["read-forge"],
    ],
    "and so does a push": [{ ...OPENED, feedback: look("green", { isMoved: true }) }, [again(false)]],
  });
});

describe("a conflict", () => {
  const sees = (mergeability, ms, conflicts = [], more = {}) => ({
    ...OPENED,
    ...held(ms, ""),
    ciHistory: {},
    feedback: look("none", { pull: pull({ mergeability, ...more }), conflicts }),
  });
  const hints = [expect.stringContaining("Merge main into feat/1")];
  table({
    "honest verdict: is never ready, though no CI runs on it": [
      sees("conflict", 0, ["a.txt"]),
      summarised("BLOCKED", "feat/1 conflicts with main in a.txt.", { hints }),
    ],
    "needs no word from the forge": [sees(undefined, 0, ["a.txt"]), summarised("BLOCKED", "in a.txt")],
    "that git does not find may be stale": [sees("conflict", 8 * POLL - 1), ["wait"]],
    "until it lasts": [sees("conflict", 8 * POLL), summarised("BLOCKED", "conflicts with main.")],
    "is waited for while the forge is checking": [sees("checking", 8 * POLL - 1), ["wait"]],
    "but not for ever": [sees("checking", 8 * POLL), PASSED],
    "is not ruled out by what the forge says of an older head": [sees("clean", 1, [], { head: "older" }), ["wait"]],
    "with only the copy of a squashed dependency is merged away first": [
      sees("conflict", 0, ["a.txt"]),
      ["restack"],
      { story: story({ merged: [{ number: 8, head: "dep" }] }) },
    ],
    "ejects a story": [sees("conflict", 0, ["a.txt"]), ["post-summary", "eject", "end"], { story: story() }],
  });
});

describe("reviews", () => {
  const sees = (reviews, repairKeys = [], ci = "green") => ({
    ...OPENED,
    ...held(2 * POLL),
    work: work({ repairKeys }),
    feedback: look(ci, { reviews }),
  });
  const repairs = (key) => [{ type: "repair", key }, "read-forge"];
  const approval = (id, author) => review(id, { author, verdict: "approved", body: "" });
  table({
    "several make one repair, without waiting for CI": [
      sees([review(5), review(6)], [], "pending"),
      repairs("reviews 5 6"),
    ],
    "each is repaired once": [sees([review(5), review(6), review(7)], ["reviews 5 6"]), repairs("reviews 7")],
    "one with only notes counts": [sees([review(5, { body: "", notes: [{}] })]), repairs("reviews 5")],
    "one that says nothing does not": [sees([review(5, { body: " " })]), PASSED],
    "an approval withdraws its author's earlier ones": [sees([review(5), approval(6, "ann")]), PASSED],
    "and nobody else's": [sees([review(5), approval(6, "bob")]), repairs("reviews 5")],
  });
});

describe("a story that follows its base", () => {
  const stacked = { story: story({ merged: [{ number: 8, head: "dep" }] }) };
  const resumed = { ...READ, origin: VERIFIED.origin, pull: pull() };
  const restacked = (isMoved, ...conflicts) => ({ restack: { isMoved, conflicts } });
  const misaimed = { ...READ, pull: pull({ base: "feat/9" }) };
  table(
    {
      "is retargeted from another story's branch": [
        misaimed,
        [{ type: "prepare-pull", unlabel: false, retarget: { from: "feat/9", to: "main" } }, "read-forge"],
      ],
      "once in a run": [misaimed, ["check-approval"], { isPullPrepared: true }],
      "and not from a base that a person chose": [{ ...READ, pull: pull({ base: "release" }) }, ["check-approval"]],
      "loses the label of its ejection": [
        { ...READ, pull: pull({ labels: ["needs-human"] }) },
        [{ type: "prepare-pull", unlabel: true, retarget: undefined }, "read-forge"],
      ],
      "takes in a merged dependency before a verified plan runs": [resumed, ["restack"], stacked],
      "and otherwise once it is verified": [VERIFIED, ["restack"], stacked],
      "but not before": [{ ...resumed, origin: origin({}) }, ["check-approval"], stacked],
      "is verified again after that": [{ ...VERIFIED, ...restacked(true) }, [again(true)], stacked],
      "is ready if there was no need": [{ ...VERIFIED, ...restacked(false) }, [ends("COMPLETED", "ready")], stacked],
      "is ejected at a conflict": [
        { ...resumed, ...restacked(false, "a.txt") },
        ["eject", ends("BLOCKED", "feat/1 conflicts with main in a.txt.")],
        stacked,
      ],
      "or when its plan is blocked": [
        { ...PUBLISHED, status: plan("BLOCKED"), isAnswered: false },
        ["post-summary", "eject", ends("BLOCKED", "Why.")],
      ],
      "bounded spend: stops when its head has moved three times": [
        READ,
        [ends("INCOMPLETE", "keeps moving")],
        { moves: 3 },
      ],
    },
    { story: story() },
  );
});

describe("a story that is to be merged", () => {
  const sees = (...args) => ({ ...VERIFIED, feedback: look(...args) });
  const queued = (merge, ms = 0) => ({ ...VERIFIED, isQueued: true, merge, waiting: waited(ms) });
  const tried = (end, why, ...conflicts) => ({ ...sees("green"), merge: { end, conflicts, ...(why && { why }) } });
  table(
    {
      "has its pull request looked at once more": [VERIFIED, ["read-feedback"]],
      "is merged at the verified head": [sees("green"), [{ type: "merge", pull: 2, head: "head" }]],
      "also with no CI": [sees("none"), ["merge"]],
      "not while CI runs again": [sees("pending"), ["note", "wait"]],
      "nor past a new review": [sees("green", { reviews: [review(5)] }), ["repair", "read-forge"]],
      "nor into a branch that a person chose": [
        sees("green", { pull: pull({ base: "release" }) }),
        [ends("WAITING", "aims at release")],
      ],
      "ends once merged": [tried("merged"), [ends("COMPLETED", "Merged.", { isMerged: true })]],
      "is verified again if its head moved": [tried("moved"), [again(true)]],
      "is tried again while the forge puts it off": [tried("put-off", "Later"), ["wait"], { now: 10 * MINUTE }],
      "for ten minutes": [tried("put-off", "Later"), [ends("WAITING", "Later")], { now: 10 * MINUTE + 1 }],
      "is ejected at the first try if git finds a conflict": [
        tried("put-off", "Later", "a.txt"),
        ["eject", ends("BLOCKED", "conflicts with main in a.txt")],
      ],
      "takes in its base and is verified again if a rule wants that": [
        tried("behind", "Behind"),
        ["update-branch", again(true)],
      ],
      "not past a job that was cancelled since": [
        { ...sees("stopped"), ...held(MINUTE, "test stopped") },
        summarised("WAITING", "cancelled"),
      ],
      "waits in a merge queue": [queued({ end: "queued" }), ["wait"]],
      "which is asked what became of it": [queued(), [{ type: "read-queue", pull: 2 }]],
      "ends once the queue has merged it": [queued({ end: "merged" }), [ends("COMPLETED", "Merged.")]],
      "is not added again when the queue drops it": [
        queued({ end: "refused" }),
        [ends("WAITING", "left the merge queue")],
      ],
      "is left in a queue that takes too long": [
        queued({ end: "queued" }, 60 * MINUTE),
        [ends("INCOMPLETE", "still in the merge queue")],
      ],
      "waits for a person if a rule forbids it": [
        tried("refused", "One approving review is required"),
        [ends("WAITING", "One approving review is required")],
      ],
    },
    { story: story({ merge: true }) },
  );
});
