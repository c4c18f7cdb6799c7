import type { Status } from "../core/run/status.ts";
import { quoted } from "../prompts/text.ts";
import type { Block, Report, Row } from "./blocks.ts";
import { planReport } from "./document.ts";

export const toMarkdown = ({ blocks }: Report): string => blocks.map(render).join("\n\n");

/** As much of the report as the status alone can tell. */
export const markdownReport = (status: Status): string => toMarkdown(planReport(status, { tasks: new Map() }));

function render(block: Block): string {
  switch (block.kind) {
    case "heading":
      return `${"#".repeat(block.level)} ${escapeMarkdown(block.text)}`;
    case "verdict":
      return `**${block.verdict}**: ${escapeMarkdown(block.text)}`;
    case "next":
      return `Next: ${code(block.command)}`;
    case "paragraph":
      return escapeMarkdown(block.text);
    case "aside":
      return `_${escapeMarkdown(block.text)}_`;
    case "quote":
      return quoted(block.text);
    case "list":
      return block.items.map((item) => `- ${escapeMarkdown(item)}`).join("\n");
    case "pictures":
      return block.pictures
        .map(({ caption, path }) => `${escapeMarkdown(caption)}: ![${escapeMarkdown(caption)}](<${encodeURI(path)}>)`)
        .join("\n\n");
    case "tasks":
      return [
        [block.subject ?? "Task", "State", ...block.columns.map(({ name }) => name)],
        ["---", "---", ...block.columns.map(({ isFigure }) => (isFigure ? "--:" : "---"))],
        ...block.rows.map(cellsOf),
      ]
        .map((cells) => `| ${cells.join(" | ")} |`)
        .join("\n");
  }
}

const cellsOf = ({ id, title, note, state, cells }: Row) => [
  `**${escapeMarkdown(id)}** ${escapeMarkdown(title)}${note ? `<br>_${escapeMarkdown(note)}_` : ""}`,
  state,
  ...cells.map(escapeMarkdown),
];

function code(text: string): string {
  const ticks = (text.match(/`+/g) ?? []).reduce((longest, run) => (run.length > longest.length ? run : longest), "");
  const line = text.replace(/\s/g, " ");
  return ticks ? `${ticks}\` ${line} ${ticks}\`` : `\`${line}\``;
}

/** One line that Markdown shows as it is. The joiner keeps a forge from reading a mention or an issue's number. */
const escapeMarkdown = (text: string) =>
  text
    .replace(/\s+/g, " ")
    .trim()
    .replace(/[\\`*<>[\]|~&]|(?<![a-z\d])_|_(?![a-z\d])|^#|^[+-](?!\d)|(?<=^\d+)[.)](?= |$)|(?<= )#+$/gi, "\\$&")
    .replace(/[@#](?=\w)/g, (sign, at, all) =>
      sign === "@" && /\w/.test(all.charAt(at - 1)) ? sign : `${sign}\u2060`,
    );
