import { count } from "../core/count.ts";
import type { Status, TaskStatus } from "../core/run/status.ts";
import { attentionFor, nextCommand, summary } from "./attention.ts";
import { duration, spending } from "./figures.ts";
import { proofLines } from "./proof.ts";

/** What the report says beyond the status. */
export interface Facts {
  /** When the last thing happened, in ISO form. */
  at?: string;
  tasks: ReadonlyMap<string, TaskFacts>;
}

export interface TaskFacts {
  /** Missing when it changed nothing, or this clone lacks its snapshots. */
  diff?: { files: number; added: number; removed: number };
  /** The checks that passed on its accepted work. */
  passed: string[];
  /** Of its calls and checks, those that were killed or shared too. */
  ms: number;
  /** The other tasks of its batch, whose diff and time these are as well. */
  sharedWith: string[];
  /** The pages of its `Page:` lines. */
  pictures?: Picture[];
  /** For a step of a pipeline that is done: what it wrote, or why that is not shown. */
  artifacts: ({ path: string } & ({ text: string } | { omitted: string }))[];
}

export interface Picture {
  caption: string;
  path: string;
  /** In base64. */
  png: string;
}

/** A report before it has a format. Every string in it is plain text. */
export interface Report {
  title: string;
  blocks: Block[];
}

export type Block =
  | { kind: "heading"; level: 1 | 2 | 3; text: string }
  | { kind: "verdict"; verdict: Status["verdict"]; text: string }
  | { kind: "next"; command: string }
  | { kind: "aside" | "quote"; text: string }
  | { kind: "list"; items: string[] }
  | { kind: "pictures"; pictures: Picture[] }
  | { kind: "tasks"; columns: Column[]; rows: Row[] };

export interface Column {
  name: string;
  isFigure?: boolean;
}

export interface Row {
  id: string;
  title: string;
  note?: string;
  state: string;
  /** One for each column. */
  cells: string[];
}

const COLUMNS: (Column & { of(task: TaskStatus, facts?: TaskFacts): string | number | undefined })[] = [
  {
    name: "Evidence",
    of: ({ evidence }, facts) =>
      evidence && facts?.passed.length ? `${evidence} (${facts.passed.join(", ")})` : (evidence ?? ""),
  },
  {
    name: "Diff",
    isFigure: true,
    of: (_, facts) =>
      facts?.diff && `+${facts.diff.added} −${facts.diff.removed} in ${count(facts.diff.files, "file")}`,
  },
  { name: "Attempts", isFigure: true, of: ({ attempts }) => attempts },
  {
    name: "Time",
    isFigure: true,
    of: ({ agentMs }, facts) => (facts?.ms ?? agentMs) && duration(facts?.ms ?? agentMs),
  },
  { name: "In a batch with", of: (_, facts) => facts?.sharedWith.join(", ") },
  { name: "Cost", isFigure: true, of: ({ usage }) => spending(usage) },
];

const EVIDENCE = {
  proven: "a test, or its own Verify, fails without the change and passes with it",
  checked: "checks that cover its files passed",
  unchecked: "no check covers its files",
  found: "nothing needed doing, and a second agent agreed",
  claimed: "ticked by a person or another tool",
};

/** The report, whole or partial: first what needs a person, then each task. */
export function planReport(status: Status, { at, tasks: facts }: Facts): Report {
  const { title, plan, verdict, error, hints, tasks, commits } = status;
  const attention = attentionFor(status).flatMap(({ heading: text, error, items }) => [
    heading(3, text),
    ...quote(error),
    ...list(items),
  ]);
  const legend = Object.entries(EVIDENCE).filter(([word]) => tasks.some(({ evidence }) => evidence === word));
  const blocks: Block[] = [
    heading(1, title || plan),
    ...aside(at && `As of ${at.slice(0, 16).replace("T", " ")} UTC`),
    { kind: "verdict", verdict, text: summary(status) },
    ...quote(error),
    ...list(hints),
    ...next(status),
    ...section("Needs a person", attention),
    ...section("Tasks", [
      ...taskTable(tasks, facts),
      ...aside(legend.map(([word, meaning]) => `${word}: ${meaning}`).join(" · ")),
    ]),
    ...section("Proof", list(tasks.flatMap(proofItem))),
    ...tasks.flatMap((task) => stepSection(task, facts.get(task.id))),
    ...section(
      "In a browser",
      tasks.flatMap((task) => pageSection(task, facts.get(task.id)?.pictures)),
    ),
    ...section("CI runs these, and pawl did not", list(status.onlyInCi)),
    ...section("Commits", list(commits.map(({ commit, subject }) => `${commit.slice(0, 7)} ${subject}`))),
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

function proofItem(task: TaskStatus): string[] {
  const lines = proofLines(task);
  return lines.length > 0 ? [`${task.id}: ${lines.join(" ")}`] : [];
}

/** A column that no task fills is left out. */
function taskTable(tasks: TaskStatus[], facts: Facts["tasks"]): Block[] {
  const columns = COLUMNS.filter(({ of }) => tasks.some((task) => of(task, facts.get(task.id))));
  const rows = tasks.map((task) => ({
    id: task.id,
    title: task.title,
    note: task.note,
    state: task.state === "pending" && !task.required ? "optional" : task.state,
    cells: columns.map(({ of }) => String(of(task, facts.get(task.id)) || "")),
  }));
  return rows.length > 0 ? [{ kind: "tasks", columns, rows }] : [];
}

function stepSection({ id, title, state, artifacts }: TaskStatus, facts?: TaskFacts): Block[] {
  if (!artifacts?.length || !facts) return [];
  const files = facts.artifacts.flatMap((file) => [
    heading(3, file.path),
    ...("text" in file ? quote(file.text) : aside(file.omitted)),
  ]);
  return section(
    title === id ? id : `${id}: ${title}`,
    state === "done" ? files : aside(`Empty: this step is ${state}.`),
  );
}

const pageSection = ({ id, title }: TaskStatus, pictures: Picture[] = []): Block[] =>
  pictures.length > 0 ? [heading(3, `${id} ${title}`), { kind: "pictures", pictures }] : [];

const heading = (level: 1 | 2 | 3, text: string): Block => ({ kind: "heading", level, text });
const section = (title: string, body: Block[]) => (body.length > 0 ? [heading(2, title), ...body] : []);
const list = (items: string[]): Block[] => (items.length > 0 ? [{ kind: "list", items }] : []);
const quote = (text = ""): Block[] => (text.trim() ? [{ kind: "quote", text }] : []);
const aside = (text?: string): Block[] => (text ? [{ kind: "aside", text }] : []);
