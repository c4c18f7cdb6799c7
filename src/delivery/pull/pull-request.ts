import type { Pull } from "../../core/forge.ts";
import { ciOf } from "../../core/issue/ci.ts";
import type { CiHistory, Feedback, Origin, Round, Work } from "../../core/issue/view.ts";
import type { Status } from "../../core/run/status.ts";
import { inert } from "../../forge/text.ts";
import { currentState } from "../../runner/start/current-state.ts";
import { pullReport } from "../pull-report.ts";
import { assertBase, contains, headRef } from "./branch.ts";
import type { DeliveryContext } from "./context.ts";
import { conflictsWith } from "./restack.ts";
import { uncommittedWork } from "./uncommitted.ts";

const MAX_TITLE = 250;
const FIND_TRIGGERS = ["grep", "-qwE", "push|pull_request", "HEAD", "--", ".github/workflows", ".gitea/workflows"];
const FIND_PIPELINE = ["grep", "-q", ":", "HEAD", "--", ".gitlab-ci.yml"];

type PullHead = { pull: number; head: string };

/** A token that would fail at the pull request is found before anything is paid for. */
export async function checkAccess({ forge, note }: DeliveryContext, { base }: Origin): Promise<void> {
  const warning = await forge.checkAccess(base);
  if (warning) note(warning);
}

export async function readWork(
  context: DeliveryContext,
  { baseTip = "", pushed }: Origin,
  status: Status,
): Promise<Work> {
  const { git, planPaths } = context;
  return {
    root: planPaths.root,
    uncommitted: await uncommittedWork(context, status),
    hasCommits: pushed !== undefined && !(await contains(git, baseTip, pushed)),
    repairKeys: [...currentState(planPaths).state.gate.complaintKeys],
  };
}

/** The report as it may stand at the forge, with no secret in it, and no word that closes an issue or mentions anyone. */
export async function reportOf(context: DeliveryContext, origin: Origin, status: Status): Promise<string> {
  return inert(context.mask(await pullReport(context, status, { name: origin.base, commit: assertBase(origin) })));
}

export async function openPull(
  { forge, mask, note }: DeliveryContext,
  { branch, base }: Origin,
  { title, body }: { title: string; body: string },
): Promise<Pull> {
  const pull = await forge.openPull({ branch, base, title: inert(mask(title)).slice(0, MAX_TITLE), body });
  note(`Opened ${pull.url}`);
  return pull;
}

export async function readFeedback(context: DeliveryContext, { pull: number, head }: PullHead): Promise<Feedback> {
  const { forge, remote } = context;
  const pull = await forge.pull(number);
  const ref = headRef(pull.branch);
  // The forge's idea of the head can lag behind pawl's own push.
  const isMoved = pull.head !== head && (await remote.list(ref))[ref] !== head;
  const isClean = pull.head === head && (pull.mergeability === "clean" || pull.mergeability === "behind");
  const conflicts = isClean || pull.state !== "open" ? [] : await conflictsWith(context, head, pull.base);
  return { pull, isMoved, conflicts, reviews: await forge.reviews(number), jobs: await forge.jobs(head) };
}

export async function readCiHistory({ forge, git }: DeliveryContext, { baseTip, record }: Origin): Promise<CiHistory> {
  const ranOn = async (commit?: string) => (commit ? ciOf(await forge.jobs(commit)).state !== "none" : undefined);
  return {
    ranOnVerified: await ranOn(record?.facts.verified),
    ranOnBase: (await ranOn(baseTip)) === true,
    hasWorkflows: (await git.attempt(FIND_TRIGGERS)).code === 0 || (await git.attempt(FIND_PIPELINE)).code === 0,
  };
}

export async function mergePull(
  context: DeliveryContext,
  base: string,
  { pull, head }: PullHead,
): Promise<Pick<Round, "merge" | "isQueued">> {
  const { forge, claim, signal, note } = context;
  signal.throwIfAborted();
  await claim.renew();
  const result = await forge.merge(pull, head);
  const isQueued = result.end === "queued";
  if (isQueued) note("Its pull request is in the merge queue.");
  // A forge does not always say that a conflict is why it refuses.
  return { isQueued, merge: { ...result, conflicts: "why" in result ? await conflictsWith(context, head, base) : [] } };
}

export async function readQueue({ forge }: DeliveryContext, pull: number): Promise<Round["merge"]> {
  if (!forge.queueResult) throw new Error("A forge that queues a merge must tell what became of it.");
  return { ...(await forge.queueResult(pull)), conflicts: [] };
}
