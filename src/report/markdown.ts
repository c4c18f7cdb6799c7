import type { Status, TaskStatus } from "../core/status.ts";
import { quoted } from "../prompts/text.ts";
import { type Attention, attentionFor, nextCommand, tally } from "./attention.ts";
import { duration, spending } from "./figures.ts";

/** The report, whole or partial: first what needs a person, then each task. */
export function markdownReport(status: Status): string {
  const { title, plan, verdict, reason, error, hints, commits, usage } = status;
  const attention = attentionFor(status);
  const blocks = [
    `# ${inert(title || plan)}`,
    `**${verdict}**: ${[tally(status), spending(usage)].filter(Boolean).join(", ")}.${reason ? ` ${inert(reason)}` : ""}`,
    error && quoted(error),
    list(hints),
    verdict !== "COMPLETED" && `Next: ${inert(nextCommand(status))}`,
    attention.length > 0 && "## Needs a person",
    ...attention.flatMap(section),
    "## Tasks",
    [
      "| Task | State | Evidence | Attempts | Agent time | Cost | Note |",
      "|---|---|---|---|---|---|---|",
      ...status.tasks.map(row),
    ].join("\n"),
    commits.length > 0 && "## Commits",
    list(commits.map(({ commit, subject }) => `${commit.slice(0, 7)} ${subject}`)),
  ];
  return blocks.filter(Boolean).join("\n\n");
}

const section = ({ heading, items, error }: Attention) => [
  `### ${inert(heading)}`,
  error && quoted(error),
  list(items),
];

function row({ id, title, state, required, evidence, attempts, agentMs, usage, note }: TaskStatus): string {
  const shown = state === "pending" && !required ? "optional" : state;
  const cells = [`${id} ${title}`, shown, evidence, attempts, agentMs && duration(agentMs), spending(usage), note];
  return `| ${cells.map((cell) => inert(String(cell || ""))).join(" | ")} |`;
}

const list = (items: string[]) => items.map((item) => `- ${inert(item)}`).join("\n");

/** One line that Markdown shows as it is. The joiner keeps a forge from reading a mention or an issue's number. */
const inert = (text: string) =>
  text
    .replace(/\s+/g, " ")
    .replace(/[\\`*<>[\]|~&]|\b_|_\b|^[#+-]/g, "\\$&")
    .replace(/(?<!\w)[@#](?=\w)/g, "$&\u2060");
