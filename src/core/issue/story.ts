// What an issue does besides, when it is a story of an epic: follow its base.
import { NEEDS_HUMAN } from "../epic/labels.ts";
import { end, endingOf, type IssueRule, READ_FORGE } from "./actions.ts";
import { conflictEnding } from "./readiness.ts";

/** How often one run verifies a head that moves under it. */
const MAX_MOVES = 3;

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

/**
 * A head takes in its base once it is verified: until then, a clone may hold work that is not pushed. One that
 * conflicts cannot be verified, and may conflict only with the squashed copy of its own dependency.
 */
export const restack: IssueRule = (
  { origin: { branch, pushed, record }, pull, restack, feedback, verifiedAt },
  { story },
) => {
  const isDue = pushed === record?.facts.verified || (!feedback?.isMoved && feedback?.conflicts.length);
  if (!story?.merged.length || pull?.state !== "open" || !pushed || !isDue) return undefined;
  if (!restack) return [{ type: "restack" }];
  if (restack.conflicts.length > 0) return end(conflictEnding(branch, story.base, restack.conflicts));
  return restack.isMoved ? [{ type: "read-forge", isMove: verifiedAt !== undefined }] : undefined;
};
