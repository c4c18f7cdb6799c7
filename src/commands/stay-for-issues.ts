import { needsPerson } from "../core/queue.ts";
import type { Verdict } from "../core/run/status.ts";
import { isByPerson } from "../delivery/issue/comments.ts";
import { planPathFor } from "../delivery/issue/issue-plan.ts";
import type { Connection } from "../forge/connect.ts";
import { ForgeDown } from "../forge/forge.ts";
import type { Entry } from "../ledger/entry.ts";
import { type PlanPaths, planPathsOf } from "../runner/start/plan-paths.ts";
import { followPointer } from "../runner/start/plan-worktree.ts";
import { reservePlan } from "../runner/start/reservation.ts";
import { sleepUntil } from "../system/sleep.ts";
import { awaitDecision, type Wait } from "./await-decision.ts";

export interface IssueRun<Outcome> {
  /** Runs the issue or the epic once. It must pass each event to `onEvent`. */
  run(onEvent: (entry: Entry) => void): Promise<Outcome>;
  /** The issues on which a person's act may let it go on. With no outcome, those that are known beforehand. */
  issuesOf(outcome?: Outcome): number[];
  onWait(): void;
}

/** Runs until no person is needed. A decision here, or a reply or a label at the forge, ends each wait. */
export async function stayForIssues<Outcome extends { verdict: Verdict }>(
  connection: Connection,
  { run, issuesOf, onWait }: IssueRun<Outcome>,
  wait: Wait,
): Promise<Outcome> {
  const seen = new Set<string>();
  const releases = new Map<number, () => void>();
  const plansOf = async (issues: number[]) => {
    const plans: PlanPaths[] = [];
    for (const issue of issues) {
      const planPaths = followPointer(planPathsOf(connection.repository, planPathFor(issue)));
      if (!releases.has(issue)) releases.set(issue, await reservePlan(planPaths, "stay"));
      plans.push(planPaths);
    }
    return plans;
  };
  try {
    for (;;) {
      await plansOf(issuesOf());
      // Read first, so that a reply which comes during the run is not missed.
      const replies = new Set(await factsAbout(connection, issuesOf(), repliesOn));
      let isStopped = false;
      const outcome = await run((entry) => {
        if (entry.type === "decided" && entry.data.decision.kind === "stop") isStopped = true;
      });
      if (isStopped || !needsPerson(outcome.verdict)) return outcome;
      const issues = issuesOf(outcome);
      const plans = await plansOf(issues);
      const known = new Set([...replies, ...(await factsAbout(connection, issues, stateOf))]);
      onWait();
      if (!(await awaitEither(connection, issues, known, plans, { ...wait, seen }))) return outcome;
    }
  } finally {
    for (const release of releases.values()) release();
  }
}

async function awaitEither(
  connection: Connection,
  issues: number[],
  known: Set<string>,
  plans: PlanPaths[],
  wait: Wait,
) {
  const over = new AbortController();
  let hasChanged = false;
  const watchForge = async () => {
    while (!hasChanged && !over.signal.aborted) {
      await sleepUntil(Date.now() + connection.timing.poll, over.signal, () => false);
      const facts = over.signal.aborted ? [] : await factsAbout(connection, issues, repliesOn, stateOf);
      hasChanged = facts.some((fact) => !known.has(fact));
    }
  };
  const watching = watchForge().finally(() => over.abort());
  const waiting = awaitDecision(plans, { ...wait, isOver: () => over.signal.aborted }).finally(() => over.abort());
  return (await Promise.all([waiting, watching]))[0] !== undefined;
}

type Reader = (connection: Connection, issue: number) => Promise<string[]>;

const repliesOn: Reader = async ({ forge }, issue) =>
  (await forge.comments(issue)).filter(isByPerson).map(({ id }) => `comment ${id}`);

const stateOf: Reader = async ({ forge }, issue) => {
  const { isOpen, labels } = (await forge.issue(issue)) ?? {};
  return [JSON.stringify([issue, isOpen, labels])];
};

/** While the forge is down, nothing is new. */
async function factsAbout(connection: Connection, issues: number[], ...readers: Reader[]): Promise<string[]> {
  const facts: string[] = [];
  try {
    for (const issue of issues) for (const read of readers) facts.push(...(await read(connection, issue)));
  } catch (error) {
    if (!(error instanceof ForgeDown)) throw error;
  }
  return facts;
}
