import { listOf } from "../core/caveats.ts";
import type { TaskStatus } from "../core/run/status.ts";
import { aside, type Block, type Column, heading, list, quote, section } from "./blocks.ts";
import type { Facts, TaskFacts } from "./facts.ts";
import { diffSize, duration, lineChanges, spending } from "./figures.ts";
import { proofLines } from "./proof.ts";
import { triesTable } from "./tries.ts";

const FILES_SHOWN = 12;

const COLUMNS: (Column & { of(task: TaskStatus, facts?: TaskFacts): string | number | undefined })[] = [
  {
    name: "Evidence",
    of: ({ evidence }, facts) =>
      evidence && facts?.passed?.length ? `${evidence} (${facts.passed.join(", ")})` : (evidence ?? ""),
  },
  { name: "Diff", isFigure: true, of: (_, facts) => facts?.files?.length && diffSize(facts.files) },
  { name: "Attempts", isFigure: true, of: ({ attempts }) => attempts },
  { name: "Time", isFigure: true, of: (_, facts) => facts?.ms && duration(facts.ms) },
  // Without the history, as in a pull request, the time of the checks is not known.
  {
    name: "Agent time",
    isFigure: true,
    of: ({ agentMs }, facts) => (facts?.ms === undefined && agentMs ? duration(agentMs) : ""),
  },
  { name: "In a batch with", of: (_, facts) => facts?.sharedWith?.join(", ") },
  { name: "Cost", isFigure: true, of: ({ usage }) => spending(usage) },
];

const EVIDENCE = {
  proven: "a test, or its own Verify, fails without the change and passes with it",
  checked: "checks that cover its files passed",
  unchecked: "no check covers its files",
  found: "nothing needed doing, and a second agent agreed",
  claimed: "ticked by a person or another tool",
};

/** A column that no task fills is left out. */
export function taskTable(tasks: TaskStatus[], facts: Facts["tasks"]): Block[] {
  const columns = COLUMNS.filter(({ of }) => tasks.some((task) => of(task, facts.get(task.id))));
  const rows = tasks.map((task) => ({
    id: task.id,
    title: task.title,
    note: task.note,
    state: task.state === "pending" && !task.required ? "optional" : task.state,
    cells: columns.map(({ of }) => String(of(task, facts.get(task.id)) || "")),
  }));
  const legend = Object.entries(EVIDENCE)
    .filter(([word]) => tasks.some(({ evidence }) => evidence === word))
    .map(([word, meaning]) => `${word}: ${meaning}`);
  return rows.length > 0 ? [{ kind: "tasks", columns, rows }, ...aside(legend.join(" · "))] : [];
}

/** Its files, its tests, why it was retried, its tries, and its pages. */
export function taskDetails(task: TaskStatus, { files = [], pictures = [] }: TaskFacts = {}): Block[] {
  const paths = files.map((file) => `${file.path} (${lineChanges([file])})`);
  const isInChange = task.state === "done" || task.state === "held";
  const tests = proofLines(task).join(" ");
  const items = [
    paths.length > 0 && `${isInChange ? "Files" : "Files, not in the change"}: ${listOf(paths, FILES_SHOWN)}`,
    tests !== "" && tests,
    ...task.whyRetried.map((why) => `Retried: ${why}`),
  ].filter((item) => item !== false);
  const pages: Block[] = pictures.length > 0 ? [{ kind: "pictures", pictures }] : [];
  return section(`${task.id} ${task.title}`, [...list(items), ...(task.tries ?? []).map(triesTable), ...pages], 3);
}

export function stepSection({ id, title, state, artifacts }: TaskStatus, facts?: TaskFacts): Block[] {
  if (!artifacts?.length || !facts?.artifacts) return [];
  const files = facts.artifacts.flatMap((file) => [
    heading(3, file.path),
    ...("text" in file ? quote(file.text) : aside(file.omitted)),
  ]);
  return section(
    title === id ? id : `${id}: ${title}`,
    state === "done" ? files : aside(`Empty: this step is ${state}.`),
  );
}
