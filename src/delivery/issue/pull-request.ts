import type { Pull } from "../../core/forge.ts";
import type { CiHistory, Feedback, Origin, Round, Work } from "../../core/issue/view.ts";
import type { Status } from "../../core/run/status.ts";
import { inert } from "../../forge/text.ts";
import { markdownReport } from "../../report/markdown.ts";
import { currentState } from "../../runner/start/current-state.ts";
import { contains, headRef } from "./branch.ts";
import type { DeliveryContext } from "./context.ts";
import { conflictsWith } from "./restack.ts";
import { uncommittedWork } from "./uncommitted.ts";

const MAX_TITLE = 250;
const FIND_TRIGGERS = ["grep", "-qwE", "push|pull_request", "HEAD", "--", ".github/workflows", ".gitea/workflows"];

type PullHead = { pull: number; head: string };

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
export async function reportOf({ mask }: DeliveryContext, _: Origin, status: Status): Promise<string> {
  return inert(mask(markdownReport(status)));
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

export async function readFeedback(
  { forge, remote }: DeliveryContext,
  { pull: number, head }: PullHead,
): Promise<Feedback> {
  const pull = await forge.pull(number);
  const ref = headRef(pull.branch);
  // The forge's idea of the head can lag behind pawl's own push.
  const isMoved = pull.head !== head && (await remote.list(ref))[ref] !== head;
  return { pull, isMoved, reviews: await forge.reviews(number), ci: await forge.ci(head) };
}

export async function readCiHistory({ forge, git }: DeliveryContext, { baseTip, record }: Origin): Promise<CiHistory> {
  const ranOn = async (commit?: string) => (commit ? (await forge.ci(commit)).state !== "none" : undefined);
  return {
    ranOnVerified: await ranOn(record?.facts.verified),
    isSetUp: (await git.attempt(FIND_TRIGGERS)).code === 0 || (await ranOn(baseTip)) === true,
  };
}

export async function mergePull(
  context: DeliveryContext,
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
