import { count } from "../core/count.ts";
import type { Status } from "../core/run/status.ts";
import { type Attention, cautionsOf, needsOf, nextCommand, summary } from "./attention.ts";
import { aside, type Block, heading, list, paragraph, quote, type Report, section } from "./blocks.ts";
import type { Change, Facts } from "./facts.ts";
import { diffSize } from "./figures.ts";
import { stepSection, taskDetails, taskTable } from "./tasks.ts";

/** A longer list goes to the end, or it would push down what to read first. */
const COMMITS_AT_TOP = 10;

/** The report, whole or partial, in the order that someone who must merge it needs. */
export function planReport(status: Status, { at, change, tasks: facts }: Facts): Report {
  const { title, plan, verdict, error, hints, tasks } = status;
  const commits = (change ?? status).commits.map(({ commit, subject }) => `${commit.slice(0, 7)} ${subject}`);
  const areAtTop = change !== undefined && commits.length <= COMMITS_AT_TOP;
  const blocks: Block[] = [
    heading(1, title || plan),
    ...aside(at && `As of ${at.slice(0, 16).replace("T", " ")} UTC`),
    { kind: "verdict", verdict, text: summary(status) },
    ...quote(error),
    ...list(hints),
    ...next(status),
    ...paragraph(change && describeChange(change)),
    ...list(areAtTop ? commits : []),
    ...paragraph(status.delivery?.url && `Pull request: ${status.delivery.url}`),
    ...section("Needs a person", needsOf(status).flatMap(attentionBlocks)),
    ...section("Read first", [...cautionsOf(status), ...notRun(status)].flatMap(attentionBlocks)),
    ...section("Tasks", [
      ...taskTable(tasks, facts),
      ...tasks.flatMap((task) => taskDetails(task, facts.get(task.id))),
    ]),
    ...tasks.flatMap((task) => stepSection(task, facts.get(task.id))),
    ...section("Commits", list(areAtTop ? [] : commits)),
  ];
  return { title: `${title || plan}: ${verdict}`, blocks };
}

/** Several plans on one page: where each stands, and then each one's own report. */
export function combinedReport(plans: { status: Status; facts: Facts }[]): Report {
  const title = count(plans.length, "plan");
  const overview = plans.flatMap(({ status }): Block[] => [
    { kind: "verdict", verdict: status.verdict, text: `${status.plan}: ${summary(status)}` },
    ...next(status),
  ]);
  const reports = plans.flatMap(({ status, facts }) => planReport(status, facts).blocks);
  return { title, blocks: [heading(1, title), ...overview, ...reports] };
}

const next = (status: Status): Block[] =>
  status.verdict === "COMPLETED" ? [] : [{ kind: "next", command: nextCommand(status) }];

function describeChange({ branch, base, commits, files = [], uncommitted = [], otherCommits }: Change): string {
  const from = base && `from ${base.name ? `${base.name} at ` : ""}${base.commit.slice(0, 7)}`;
  const where = [branch ? `Branch ${branch}` : "A detached HEAD", from].filter(Boolean).join(", ");
  const made = commits.length > 0 ? count(commits.length, "commit") : "no commits";
  return [
    `${where}: ${made}${files.length > 0 ? `, ${diffSize(files)}` : ""}.`,
    uncommitted.length > 0 && `Of that, not committed: ${diffSize(uncommitted)}.`,
    otherCommits &&
      `A merge into ${otherCommits.into} also brings ${count(otherCommits.count, "commit")} that this plan did not make.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** What has yet to look at the work. This bears on a merge, and not on the run. */
const notRun = ({ unreviewed, onlyInCi }: Status): Attention[] => [
  { heading: "Done, and not reviewed yet", items: unreviewed },
  { heading: "CI runs these, and pawl did not", items: onlyInCi },
];

const attentionBlocks = ({ heading: title, error, items }: Attention): Block[] =>
  section(title, [...quote(error), ...list(items)], 3);
