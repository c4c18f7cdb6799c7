// What a life is about, drawn from its seed. It is plain data, so a search can pass over a life without running it.
import { chance, machine, oneOf, upTo } from "./machine.ts";

/** The share of each. A crash in a queue or on a forge costs two or three times as much as any other. */
const KINDS = { plan: 17, stay: 3, queue: 1, team: 6, issue: 2, epic: 1 };
const ROTA = Object.entries(KINDS).flatMap(([kind, share]) => Array(share).fill(kind));
const FLAGS = [{}, {}, {}, { jobs: 2 }, { jobs: 3 }, { batch: 3 }, { tries: 2 }, { jobs: 2, tries: 3 }];
/** The first seeds have short storms, so that a test sees many lives soon. Long ones make a crash cheaper. */
const SHORT_LIVES = 1000;

export function scenarioOf(seed) {
  machine.seed = Math.imul(seed, 0x9e3779b1);
  const kind = ROTA[seed % ROTA.length];
  const isShort = seed <= SHORT_LIVES;
  const isGentle = chance(isShort ? 0.2 : 0.1);
  const flags = kind === "epic" ? { jobs: 1 + upTo(2), merge: chance(0.6) } : oneOf(...FLAGS);
  const retries = flags.tries ? 2 + upTo(1) : upTo(2);
  const limits = { retries, blockers: 1 + upTo(2), cycles: 1 + upTo(2), backoff: "1s" };
  const terms = {
    limits,
    tries: flags.tries ?? 1,
    faultiness: oneOf(0, 0.3, 0.6, 0.9),
    /** The fault that the agent makes most. One fault many times goes deeper than each fault once. */
    vice: oneOf("none", "none", "none", "wrong", "wrong", "idle", "tick", "cheat", "loose", "red"),
    writesTests: kind !== "team" && chance(0.5),
    isStale: chance(0.15),
    /** The database that the tests need may stop during a call. Beside a job, nothing could tell that from a test that notices. */
    losesDatabase: !flags.jobs && !flags.tries && chance(0.2),
  };
  const plans =
    kind === "epic"
      ? Array.from({ length: 2 + upTo(1) }, (_, at) => planOf(`T${at + 1}`, 1 + upTo(1), terms))
      : [planOf("T", 1 + upTo(4), terms)];
  return {
    ...{ kind, ...terms },
    plans: plans.map((plan) => ({ ...plan, ...terms })),
    settings: {
      ...{ agent: { command: ["/bin/agent"] }, checks: { task: { test: "test" }, phase: { wired: "wired" } }, limits },
      ...{ review: oneOf("phase", "final", "never"), commit: oneOf("phase", "task"), hooks: false, tidewave: false },
    },
    flags,
    /** Most of its runs end by themselves, so the faults of agents and machines meet late steps too. */
    isGentle,
    /** How many runs may meet a fault, before the calm. */
    stormyRuns: isShort || isGentle ? oneOf(6, 12, 16) : oneOf(30, 50, 80),
  };
}

/** What else a life has to do with, whatever its kind. */
export const traitsOf = ({ kind, flags: { jobs, batch, tries }, writesTests }) =>
  Object.entries({
    "--jobs": jobs > 1,
    "--batch": batch && kind !== "team",
    "--tries": tries,
    proof: writesTests,
  }).flatMap(([trait, has]) => (has ? trait : []));

function planOf(prefix, length, { isStale }) {
  const tasks = Array.from({ length }, (_, at) => `${prefix}${at + 1}`);
  const hasPhases = chance(0.6);
  const steps = tasks.map((id, at) => ({ id, hasCheck: chance(0.3), needs: chance(0.25) ? tasks[at - 1] : undefined }));
  const lines = steps.flatMap(({ id, hasCheck, needs }, at) => [
    hasPhases && (at === 0 || chance(0.3)) && `\n## Phase ${at + 1}: Part [PENDING]\n`,
    `- [ ] [${id}]${chance(0.5) ? " [P]" : ""} Write ${id}`,
    hasCheck && `  Verify: \`verify ${id}\``,
    needs && `  Depends: ${needs}`,
  ]);
  return {
    ...{ tasks, steps, text: `# Plan: Files\n\n${lines.filter(Boolean).join("\n")}\n` },
    /** Files that look like a task's work, and are there before it. */
    earlier: Object.fromEntries(
      tasks.filter(() => isStale && chance(0.8)).map((id) => [`${id}.txt`, "good from before"]),
    ),
  };
}
