// What an issue does besides, when it is a story of an epic: follow its base, and be merged.
import { NEEDS_HUMAN } from "../epic/labels.ts";
import { end, endingOf, type IssueAction, type IssueRule, READ_FORGE } from "./actions.ts";
import { nextWait } from "./feedback.ts";

/** How often one run verifies a head that moves under it. */
const MAX_MOVES = 3;
/** Each merge of another story makes the forge judge this one anew, so a busy forge can put it off for minutes. */
const MERGE_PATIENCE_MS = 10 * 60_000;

export const stopIfMoving: IssueRule = ({ origin }, { moves }) =>
  moves < MAX_MOVES ? undefined : end(endingOf("INCOMPLETE", `${origin.branch} keeps moving while pawl verifies it.`));

/** A base that is neither the default branch nor a story's was a person's choice, and stays. */
export const preparePull: IssueRule = ({ pull }, { story, isPullPrepared }) => {
  if (!story || isPullPrepared || pull?.state !== "open") return undefined;
  const isMisaimed = pull.base !== story.base && [story.trunk, ...story.branches].includes(pull.base);
  const unlabel = pull.labels.includes(NEEDS_HUMAN);
  if (!isMisaimed && !unlabel) return undefined;
  const retarget = isMisaimed ? { from: pull.base, to: story.base } : undefined;
  return [{ type: "prepare-pull", pull: pull.number, unlabel, retarget }, READ_FORGE];
};

/** Only a verified head takes in its base: until then, a clone may hold work that is not pushed. */
export const restack: IssueRule = ({ origin: { branch, pushed, record }, pull, restack, verifiedAt }, { story }) => {
  if (!story?.merged.length || pull?.state !== "open" || !pushed || pushed !== record?.facts.verified) return undefined;
  if (!restack) return [{ type: "restack" }];
  if (restack.conflicts.length > 0) return conflict(branch, story.base, restack.conflicts);
  return restack.isMoved ? [{ type: "read-forge", isMove: verifiedAt !== undefined }] : undefined;
};

export const mergePull: IssueRule = (round, view) => {
  const { origin, feedback, merge, verifiedAt = view.now } = round;
  if (!feedback || !origin.pushed) return undefined;
  const { number, base, url } = feedback.pull;
  const hint = `Review and merge it: ${url}`;
  if (base !== view.story?.trunk) return end(endingOf("WAITING", `Its pull request aims at ${base}.`, hint));
  if (!merge) return [{ type: "merge", pull: number, head: origin.pushed }];
  if (!("why" in merge)) return [{ type: "read-forge", isMove: true }];
  if (merge.conflicts.length > 0) return conflict(origin.branch, base, merge.conflicts);
  if (merge.end === "put-off" && view.now - verifiedAt <= MERGE_PATIENCE_MS) return [nextWait(round, view)];
  return end(endingOf("WAITING", `The forge refuses to merge its pull request: ${merge.why}`, hint));
};

const conflict = (branch: string, base: string, paths: string[]): IssueAction[] =>
  end(endingOf("BLOCKED", `${branch} conflicts with ${base} in ${paths.slice(0, 10).join(", ")}.`));
