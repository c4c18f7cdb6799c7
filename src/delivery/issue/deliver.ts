import type { Status } from "../../core/run/status.ts";
import type { Issue } from "../../forge/forge.ts";
import { inert, withinLimit } from "../../forge/text.ts";
import { markdownReport } from "../../report/markdown.ts";
import { postDecision } from "../../runner/decisions/inbox.ts";
import { currentState } from "../../runner/start/current-state.ts";
import { contains } from "./branch.ts";
import { awaitFeedback } from "./feedback.ts";
import type { IssueOutcome } from "./options.ts";
import type { Publisher } from "./publisher.ts";
import type { AtOrigin } from "./reconcile.ts";
import { retryWhileForgeDown, type Stop, type Story, stop } from "./story.ts";
import { uncommittedWork } from "./uncommitted.ts";

const MOST_TITLE = 250;

interface Finished {
  issue: Issue;
  origin: AtOrigin;
  publisher: Publisher;
  status: Status;
}

/** Opens the pull request of a completed plan, and hears it out. It gives no ending if there is more to do. */
export async function deliver(
  story: Story,
  { issue, origin, publisher, status }: Finished,
  progress: Pick<IssueOutcome, "pull" | "verified">,
): Promise<Stop | undefined> {
  const { forge, git, number, planPaths, mask, note } = story;
  const { branch, base, baseTip = "", pushed: head } = origin;
  const lacking = await uncommittedWork(story, status);
  if (lacking.length > 0) {
    const reason = `The checks passed with your uncommitted changes to ${lacking.join(", ")}, which the branch lacks.`;
    return stop(
      "WAITING",
      reason,
      `In ${planPaths.root}, commit what belongs to this issue and stash the rest. Then run the same command.`,
    );
  }
  if (!head || (await contains(git, baseTip, head))) {
    const reason = `The plan is done, and ${branch} has nothing that ${base} lacks.`;
    return stop("WAITING", reason, "If the issue needs no change, close it.");
  }

  const report = inert(mask(markdownReport(status)));
  const body = withinLimit(`Closes #${number}\n\n${report}`, "The plan is in the issue.");
  const title = inert(issue.title).slice(0, MOST_TITLE);
  const pull = progress.pull ?? (await retryWhileForgeDown(story, () => forge.openPull({ branch, base, title, body })));
  if (!progress.pull) note(`Opened ${pull.url}`);
  progress.pull = pull;

  const feedback = await awaitFeedback(story, origin, pull, head, currentState(planPaths).state.gate.complaintKeys);
  if (feedback === "changed") return undefined;
  if (feedback === "passed") {
    await retryWhileForgeDown(story, () => publisher.push({ spent: status.usage }, head));
    progress.verified = head;
    return stop("COMPLETED", `The pull request is ready: ${pull.url}`);
  }
  if ("verdict" in feedback) return feedback;
  note(`${feedback.title}.`);
  postDecision(planPaths, { decision: { ...feedback, complaint: mask(feedback.complaint) } });
  return undefined;
}

export const postSummary = (publisher: Publisher, status: Status): Promise<void> =>
  publisher.comment("summary", markdownReport(status), "progress.md");
