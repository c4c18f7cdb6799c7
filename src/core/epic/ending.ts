import { type IssueKey, nameOf } from "../issue-key.ts";
import type { Ending } from "../run/events.ts";
import { baseBranchFor } from "./base-branch.ts";
import { overEpicBudget } from "./budget.ts";
import { named, storiesOf } from "./graph.ts";
import { blockersIn, NEEDS_HUMAN } from "./labels.ts";
import { isClosedUnmerged, stateOf, storiesThatAre, storyIn } from "./states.ts";
import type { EpicAction, EpicEnding, EpicRun, EpicView, StoryResult } from "./view.ts";

const RANKS: Ending[] = ["WAITING", "BLOCKED", "INCOMPLETE"];

/** The verdict once nothing more can start, with every reason for it. */
export function endingOf(view: EpicView, run: EpicRun): EpicAction {
  const over = overEpicBudget(view, run);
  // At the epic's limit, that is the one reason for all the stories which stopped short.
  const isCutShort = (story: IssueKey) => {
    const verdict = run.turns[story]?.verdict;
    return verdict === "INTERRUPTED" || (over !== undefined && verdict === "INCOMPLETE");
  };
  const causes = storiesOf(view.graph).flatMap(
    (story) => causeAt(view, story, isCutShort(story) ? undefined : run.turns[story]) ?? [],
  );
  const unfinished = [
    ...storiesThatAre(view, "pending", "in_flight"),
    ...storiesThatAre(view, "ready").filter(isCutShort),
  ];
  if (over && unfinished.length > 0) {
    causes.push({ verdict: "INCOMPLETE", reason: over.reason, hints: [over.hint] });
  } else if (causes.length === 0 && unfinished.length > 0) {
    const reason = `${named(unfinished)} changed while pawl worked, or wait for a story that did.`;
    causes.push({ verdict: "INCOMPLETE", reason, hints: ["Run the same command again."] });
  }
  causes.sort((one, other) => RANKS.indexOf(one.verdict) - RANKS.indexOf(other.verdict));

  const [worst] = causes;
  if (worst) {
    const reason = causes.map((cause) => cause.reason).join("\n");
    const hints = [...new Set(causes.flatMap((cause) => cause.hints))];
    return { type: "end", closes: false, verdict: worst.verdict, reason, hints };
  }
  const closes = storiesThatAre(view, "ready").length === 0;
  const done = storiesOf(view.graph).some((story) => isClosedUnmerged(view, story)) ? "merged or closed" : "merged";
  const reason = closes ? `Every story is ${done}.` : `Every story is ${done}, or has a pull request that passed.`;
  const hints = closes ? [] : ["After you merge some, the same command retargets those stacked on them."];
  return { type: "end", closes, verdict: "COMPLETED", reason, hints };
}

function causeAt(view: EpicView, story: IssueKey, result: StoryResult | undefined): EpicEnding | undefined {
  const state = stateOf(view, story);
  if (state === "merged") return undefined;
  if (state === "ejected") {
    const hints = [`Finish and merge ${nameOf(story)}, or remove its ${NEEDS_HUMAN} label to have it tried again.`];
    return {
      verdict: "BLOCKED",
      reason: `${nameOf(story)} needs a person.${result ? ` ${result.reason}` : ""}`,
      hints,
    };
  }
  if (state === "blocked") {
    const byHand = blockersIn(storyIn(view, story).labels).filter(
      (blocker) => !(blocker in view.graph) || stateOf(view, blocker) !== "ejected",
    );
    if (byHand.length === 0) return undefined;
    const hints = [`Remove the blocked-by label from ${nameOf(story)} to let it start.`];
    return { verdict: "BLOCKED", reason: `${nameOf(story)} is labelled as blocked by ${named(byHand)}.`, hints };
  }
  if (result && RANKS.includes(result.verdict)) {
    return { verdict: result.verdict, reason: `${nameOf(story)}: ${result.reason}`, hints: result.hints };
  }
  const wait = baseBranchFor(view, story);
  if (state === "ready" || !("why" in wait) || wait.why !== "apart") return undefined;
  const reason = `${nameOf(story)} needs ${named(wait.waitsFor, " and ")}, which are on separate branches.`;
  return { verdict: "WAITING", reason, hints: ["Merge their pull requests, or give --merge."] };
}
