// Lives of `pawl epic`: stories in worktrees, merged by pawl, or else stacked and merged by a person.
import { blockersIn, NEEDS_HUMAN } from "../../src/core/epic/labels.ts";
import { runEpic } from "../../src/delivery/epic/run-epic.ts";
import { runIssue } from "../../src/delivery/issue/run-issue.ts";
import { ForgeDown } from "../../src/forge/forge.ts";
import { planPathsOf } from "../../src/runner/start/plan-paths.ts";
import { followPointer } from "../../src/runner/start/plan-worktree.ts";
import { addIssue, connection, hub, mergePull, tipOf } from "./forge.ts";
import { committedIn, filesAt, ROOT, WORKTREES } from "./history.ts";
import { addIssueTruth, judgeIssue, startOnForge } from "./issue.ts";
import { chance, isDead, isFull, machine, upTo } from "./machine.ts";
import { attend } from "./person.ts";
import { work } from "./programs.ts";
import { codeOf, cutShort, demand, filesIn, isGood, isGreen } from "./truth.ts";

export function epic(scenario) {
  const onForge = startOnForge(scenario);
  const stories = [];
  for (const plan of scenario.plans) {
    const needs = stories.filter(() => chance(0.5));
    const number = addIssue(needs.map(({ issue }) => `Depends on #${issue}.`).join("\n"));
    stories.push(
      addIssueTruth(number, { ...plan, needs, root: `${WORKTREES}/story-${number}`, roles: { work: workOnStory } }),
    );
  }
  const number = addIssue(stories.map(({ issue }) => `- [ ] #${issue}`).join("\n"));
  hub.onMerge = (pull, commit) => judgeMerge(stories[pull.closes - 1], commit);
  /** How each story last ended, in this run. */
  const endings = new Map();

  async function runStory(options) {
    const story = stories[options.issue - 1];
    demand(pullOf(story)?.state !== "merged", `kill anywhere: #${story.issue} runs again after its merge`);
    const pointed = followPointer(planPathsOf(connection.repository, story.planPath)).root;
    demand(pointed === story.root, "kill anywhere: a story runs in a worktree that the checkout cannot find");
    const outcome = await runIssue(options);
    if (outcome.verdict === "INTERRUPTED") cutShort(story);
    if (!isDead() && !isFull()) judgeIssue(story, outcome);
    endings.set(story, outcome);
    return outcome;
  }

  return {
    ...onForge,
    run(options) {
      endings.clear();
      return runEpic({ epic: number, yes: true, runStory, ...options }).catch((error) => {
        // Before the epic has been read there is no status to give, and the command line exits with 5.
        if (error instanceof ForgeDown) return { verdict: "WAITING", reason: error.message, stories: [] };
        throw error;
      });
    },
    judge: (status) => judgeEpic(stories, hub.issues.get(number), status),
    isOver: () => !hub.issues.get(number).isOpen,
    async attend(status) {
      for (const story of stories) {
        const { verdict, status: last } = endings.get(story) ?? {};
        if (last && verdict !== "COMPLETED") await attend(story, { ...last, verdict });
        if ((machine.isCalm || chance(0.5)) && hub.issues.get(story.issue).labels.delete(NEEDS_HUMAN)) story.grants++;
      }
      const ready = status.stories.filter(({ state, pull }) => state === "ready" && pull.base === "main");
      for (const { issue } of ready.slice(machine.isCalm ? 0 : upTo(1))) mergePull(pullOf(stories[issue - 1]));
    },
  };
}

const pullOf = ({ branch }) => hub.pulls.find((pull) => pull.branch === branch);
/** A task that was split has its work in its parts. */
const holdsWork = (files, { tasks }) => tasks.every((id) => isGood(files, id) || isGood(files, `${id}a`));

function workOnStory(story, job) {
  const files = filesIn(job.cwd);
  demand(
    story.needs.every((other) => holdsWork(files, other)),
    `earned ticks: #${story.issue} starts without the work of a story that it needs`,
  );
  return work(story, job);
}

function judgeMerge(story, commit) {
  const files = filesAt(commit);
  const hasPassed = Object.values(story.passed).every((codes) => codes.has(codeOf(files)));
  demand(hasPassed && holdsWork(files, story), `earned ticks: #${story.issue} is merged with work undone or unchecked`);
  demand(hub.ci.get(commit) === "green", `no brute force: #${story.issue} is merged, and CI is not green`);
}

function judgeEpic(stories, { isOpen }, { verdict }) {
  demand(codeOf(filesIn(ROOT)) === codeOf(committedIn(ROOT)), "nothing lost: an epic has changed the checkout");
  const trunk = filesAt(tipOf("main"));
  for (const story of stories) {
    const pull = pullOf(story);
    const isMerged = pull?.state === "merged";
    demand(
      !isMerged || (holdsWork(trunk, story) && isGreen(trunk)),
      "nothing lost: the work of a merged story is gone",
    );
    demand(isOpen || isMerged, "honest verdict: the epic is closed, with a story not merged");
    const isReady = pull && holdsWork(filesAt(tipOf(story.branch)), story);
    demand(verdict !== "COMPLETED" || isReady, "honest verdict: COMPLETED, with a story undone");
    const isHeldBack = blockersIn([...hub.issues.get(story.issue).labels]).length > 0;
    demand(verdict !== "COMPLETED" || !isHeldBack, "right blame: a story is still labelled as blocked");
  }
}
