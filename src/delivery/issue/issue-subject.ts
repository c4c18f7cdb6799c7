import { withinLimit } from "../../forge/text.ts";
import { markdownReport } from "../../report/markdown.ts";
import { openPull, reportOf } from "../pull/pull-request.ts";
import type { Subject } from "../pull/subject.ts";
import { awaitApproval } from "./approval.ts";
import { eject } from "./ejection.ts";
import type { IssueContext } from "./issue-context.ts";
import type { IssueOptions } from "./options.ts";
import { Publisher } from "./publisher.ts";
import { takeReplies } from "./questions.ts";
import { readIssue } from "./read-issue.ts";
import { reconcile } from "./reconcile.ts";
import { runIssuePlan } from "./run-issue-plan.ts";

/** An issue belongs to no clone: its plan and ledger travel with the branch, and people follow it in its comments. */
export async function readIssueSubject(context: IssueContext, options: IssueOptions): Promise<Subject> {
  const { tracker, key, claim, signal, note } = context;
  const round = await readIssue(context, options);
  const { issue, origin } = round;
  const publisher = new Publisher(context, origin);
  return {
    round,
    reconcile: (isFirst) => reconcile(context, origin, isFirst),
    runPlan: (run) => runIssuePlan(context, options, { ...run, issue, publisher }),
    async publish() {
      await publisher.publish();
      signal.throwIfAborted();
    },
    async openPull(status) {
      const report = await reportOf(context, origin, status);
      const body = withinLimit(`${tracker.closingLine(issue)}\n\n${report}`, "The plan is in the issue.");
      const pull = await openPull(context, origin, { title: issue.title, body });
      await tracker.linkPull(key, pull);
      return pull;
    },
    recordVerified: (head, { usage }) => publisher.push({ spent: usage }, head),
    async summarize(status, ending) {
      // A crash may have come between opening it and linking it.
      if (round.pull) await tracker.linkPull(key, round.pull);
      await publisher.comment("summary", markdownReport({ ...status, ...ending }), "progress.md");
    },
    awaitApproval: () => awaitApproval(tracker, issue),
    takeReplies: () => takeReplies(context),
    async close() {
      await tracker.closeIssue(key);
      note(`Closed ${issue.url}`);
    },
    async eject() {
      await claim.renew();
      await eject(tracker, key);
    },
  };
}
