import type { IssueKey } from "../core/issue-key.ts";
import { AFTER_A_WAIT, needsPerson } from "../core/queue.ts";
import type { Verdict } from "../core/run/status.ts";
import { isByPerson } from "../delivery/issue/comments.ts";
import { planPathFor } from "../delivery/issue/issue-plan.ts";
import type { Connection } from "../forge/connect.ts";
import { ForgeDown } from "../forge/forge.ts";
import type { Entry } from "../ledger/entry.ts";
import { rememberPlan } from "../runner/start/locate.ts";
import { type PlanPaths, planPathsOf } from "../runner/start/plan-paths.ts";
import { followPointer } from "../runner/start/plan-worktree.ts";
import { reservePlan } from "../runner/start/reservation.ts";
import { sleepUntil } from "../system/sleep.ts";
import { awaitDecision, type Wait } from "./await-decision.ts";
import { pullFacts } from "./watch-pulls.ts";

/** An issue on which a person's act may let the run go on, with its pull request. */
interface Watched {
  issue: IssueKey;
  pull?: { number: number };
  /** A push to this pull request, or a change in its CI, ends the wait too. */
  awaitsPull?: number;
}

/** What staying adds to the options of one run. */
export type StayOptions = Partial<typeof AFTER_A_WAIT> & { onEvent?(entry: Entry): void };

export interface IssueRun<Outcome> {
  /** Runs the issue or the epic once. */
  run(options: StayOptions): Promise<Outcome>;
  /** With no outcome, those that are known beforehand. */
  issuesOf(outcome?: Outcome): Watched[];
  onWait(): void;
}

/** Runs until no person is needed. A decision here, or a reply, a label or a review at the forge, ends each wait. */
export async function stayForIssues<Outcome extends { verdict: Verdict }>(
  connection: Connection,
  { run, issuesOf, onWait }: IssueRun<Outcome>,
  wait: Wait,
): Promise<Outcome> {
  const seen = new Set<string>();
  const releases = new Map<IssueKey, () => void>();
  const plansOf = async (issues: Watched[]) => {
    const plans: PlanPaths[] = [];
    for (const { issue } of issues) {
      const planPaths = planPathsOf(connection.repository, planPathFor(issue));
      if (!releases.has(issue)) releases.set(issue, await reservePlan(planPaths, "stay"));
      // So that `pawl stop` finds an issue that waits before it has a plan.
      rememberPlan(planPaths);
      plans.push(followPointer(planPaths));
    }
    return plans;
  };
  try {
    let issues = issuesOf();
    await plansOf(issues);
    for (let isFirst = true; ; isFirst = false) {
      // Read first, so that a reply which comes during the run is not missed. Old replies on an issue that is
      // watched for the first time therefore cause one more run.
      const replies = await factsAbout(connection, issues, repliesOn);
      let isStopped = false;
      const outcome = await run({
        ...(isFirst ? {} : AFTER_A_WAIT),
        onEvent(entry) {
          if (entry.type === "decided" && entry.data.decision.kind === "stop") isStopped = true;
        },
      });
      if (isStopped || !needsPerson(outcome.verdict)) return outcome;
      issues = issuesOf(outcome);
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
  issues: Watched[],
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

type Reader = (connection: Connection, watched: Watched) => Promise<string[]>;

const repliesOn: Reader = async ({ forge, tracker }, { issue, pull }) => [
  ...(await tracker.comments(issue)).filter(isByPerson).map(({ id }) => `comment ${id}`),
  ...(pull ? await forge.reviews(pull.number) : []).map(({ id }) => `review ${id}`),
];

const stateOf: Reader = async ({ forge, tracker }, { issue, awaitsPull }) => {
  const { isOpen, labels } = (await tracker.issue(issue)) ?? {};
  const pull = awaitsPull === undefined ? undefined : await pullFacts(forge, awaitsPull);
  return [JSON.stringify([issue, isOpen, labels, pull])];
};

/** While the forge is down, nothing is new. */
async function factsAbout(connection: Connection, issues: Watched[], ...readers: Reader[]): Promise<string[]> {
  const facts: string[] = [];
  try {
    for (const issue of issues) for (const read of readers) facts.push(...(await read(connection, issue)));
  } catch (error) {
    if (!(error instanceof ForgeDown)) throw error;
  }
  return facts;
}
