import { fenced } from "../text.ts";
import type { DocumentNode } from "./document.ts";

const MARKS: Record<string, string> = { code: "`", strong: "**", em: "*", strike: "~~" };
const INLINE = ["text", "hardBreak", "mention", "emoji", "date", "status", "inlineCard", "mediaInline"];

/** For an agent or a parser to read. A node of an unknown type keeps its text. */
export const toMarkdown = (document: DocumentNode | null | undefined): string => (document ? render(document) : "");

function render(node: DocumentNode): string {
  const { type, attrs = {}, content = [] } = node;
  switch (type) {
    case "text":
      return marked(node);
    case "hardBreak":
      return "\n";
    case "rule":
      return "---";
    case "heading":
      return `${"#".repeat(Number(attrs.level) || 1)} ${inside(node)}`;
    case "codeBlock":
      return fenced(inside(node));
    case "blockquote":
      return inside(node).replace(/^/gm, "> ");
    case "bulletList":
    case "decisionList":
      return content.map((each) => item("- ", each)).join("\n");
    case "orderedList":
      return content.map((each, index) => item(`${Number(attrs.order ?? 1) + index}. `, each)).join("\n");
    case "taskList":
      return content
        .map((each) => item(each.type === "taskList" ? "  " : `- [${each.attrs?.state === "DONE" ? "x" : " "}] `, each))
        .join("\n");
    case "table":
      return table(content);
    case "date":
      return new Date(Number(attrs.timestamp)).toJSON()?.slice(0, 10) ?? "";
    case "media":
    case "mediaInline":
      return `[attachment${attrs.alt ? `: ${attrs.alt}` : ""}]`;
    default:
      return [attrs.title ?? attrs.text ?? attrs.url ?? attrs.shortName, inside(node)].filter(Boolean).join("\n\n");
  }
}

const inside = ({ content = [] }: DocumentNode): string =>
  content.map(render).join(content.some(({ type }) => INLINE.includes(type)) ? "" : "\n\n");

const item = (bullet: string, node: DocumentNode) =>
  bullet + render(node).replace(/\n(?=.)/g, `\n${" ".repeat(bullet.length)}`);

function marked({ text = "", marks = [] }: DocumentNode): string {
  const styled = marks.reduce((inner, { type }) => `${MARKS[type] ?? ""}${inner}${MARKS[type] ?? ""}`, text);
  const href = marks.find(({ type }) => type === "link")?.attrs?.href;
  return href && href !== text ? `[${styled}](${href})` : styled;
}

function table(rows: DocumentNode[]): string {
  const cell = (node: DocumentNode) => inside(node).replaceAll("|", "\\|").replace(/\n+/g, " ");
  const [heading = [], ...rest] = rows.map(({ content = [] }) => content.map(cell));
  return [heading, heading.map(() => "---"), ...rest].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
