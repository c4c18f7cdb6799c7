import type { Issue, Pull } from "../../core/forge.ts";
import type { CiHistory, Feedback, Origin, Round, Work } from "../../core/issue/view.ts";
import type { Status } from "../../core/run/status.ts";
import { inert, withinLimit } from "../../forge/text.ts";
import { markdownReport } from "../../report/markdown.ts";
import { currentState } from "../../runner/start/current-state.ts";
import { contains, headRef } from "./branch.ts";
import type { IssueContext } from "./context.ts";
import { conflictsWith } from "./restack.ts";
import { uncommittedWork } from "./uncommitted.ts";

const MAX_TITLE = 250;
const FIND_TRIGGERS = ["grep", "-qwE", "push|pull_request", "HEAD", "--", ".github/workflows", ".gitea/workflows"];

type PullHead = { pull: number; head: string };

export async function readWork(context: IssueContext, { baseTip = "", pushed }: Origin, status: Status): Promise<Work> {
  const { git, planPaths } = context;
  return {
    root: planPaths.root,
    uncommitted: await uncommittedWork(context, status),
    hasCommits: pushed !== undefined && !(await contains(git, baseTip, pushed)),
    repairKeys: [...currentState(planPaths).state.gate.complaintKeys],
  };
}

export async function openPull(
  { forge, tracker, mask, note }: IssueContext,
  issue: Issue,
  { branch, base }: Origin,
  status: Status,
): Promise<Pull> {
  const report = inert(mask(markdownReport(status)));
  const body = withinLimit(`${tracker.closingLine(issue)}\n\n${report}`, "The plan is in the issue.");
  const pull = await forge.openPull({ branch, base, title: inert(issue.title).slice(0, MAX_TITLE), body });
  note(`Opened ${pull.url}`);
  await tracker.linkPull(issue.key, pull);
  return pull;
}

export async function readFeedback(
  { forge, remote }: IssueContext,
  { pull: number, head }: PullHead,
): Promise<Feedback> {
  const pull = await forge.pull(number);
  const ref = headRef(pull.branch);
  // The forge's idea of the head can lag behind pawl's own push.
  const isMoved = pull.head !== head && (await remote.list(ref))[ref] !== head;
  return { pull, isMoved, reviews: await forge.reviews(number), ci: await forge.ci(head) };
}

export async function readCiHistory({ forge, git }: IssueContext, { baseTip, record }: Origin): Promise<CiHistory> {
  const ranOn = async (commit?: string) => (commit ? (await forge.ci(commit)).state !== "none" : undefined);
  return {
    ranOnVerified: await ranOn(record?.facts.verified),
    isSetUp: (await git.attempt(FIND_TRIGGERS)).code === 0 || (await ranOn(baseTip)) === true,
  };
}

export async function mergePull(
  context: IssueContext,
  base: string,
  { pull, head }: PullHead,
): Promise<Round["merge"]> {
  const { forge, claim, signal } = context;
  signal.throwIfAborted();
  await claim.renew();
  const result = await forge.merge(pull, head);
  // A forge does not always say that a conflict is why it refuses.
  return { ...result, conflicts: "why" in result ? await conflictsWith(context, head, base) : [] };
}
