import type { Status } from "../../core/run/status.ts";
import { COMMENT_LIMIT, withinLimit } from "../../forge/text.ts";

const [START, END] = ["<!-- pawl:report -->", "<!-- pawl:report-end -->"];
const LEAST_ROOM = 1000;

export const titleOf = ({ title, tasks, plan }: Status): string =>
  title || (tasks[0] ? `${tasks[0].title}${tasks.length > 1 ? `, and ${tasks.length - 1} more` : ""}` : plan);

/** A pull request's description with this report in place of the last. What people wrote around it stays. */
export function withReport(description: string, report: string): string {
  const start = description.indexOf(START);
  const end = description.indexOf(END, start);
  const hasReport = start >= 0 && end >= 0;
  // A marker that has lost its twin would make a person's later words look like part of a report.
  const theirs = description.replaceAll(START, "").replaceAll(END, "").trim();
  const before = `${hasReport ? description.slice(0, start) : theirs && `${theirs}\n\n`}${START}\n`;
  const after = `\n\n${END}${hasReport ? description.slice(end + END.length) : ""}`;
  const room = COMMENT_LIMIT - before.length - after.length;
  if (room < LEAST_ROOM) return description;
  return `${before}${withinLimit(report, "`pawl report` prints all of it, where the plan ran.", room)}${after}`;
}
