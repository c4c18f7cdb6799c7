import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import type { DocumentNode, Mark } from "./document.ts";

const MARKS = { strong: "strong", em: "em", del: "strike" };
/** The format lets a list item or a quote hold little else. */
const NESTABLE = ["paragraph", "codeBlock", "bulletList", "orderedList"];

/** Markdown as a Jira document. It has no mentions, pictures or macros, whatever the text says. */
export function toDocument(markdown: string) {
  return { type: "doc" as const, version: 1, content: blocks(Lexer.lex(markdown)) };
}

const blocks = (tokens: Token[]): DocumentNode[] => (tokens as MarkedToken[]).flatMap(block);

function block(token: MarkedToken): DocumentNode | DocumentNode[] {
  switch (token.type) {
    case "space":
      return [];
    case "hr":
      return { type: "rule" };
    case "heading":
      return { type: "heading", attrs: { level: token.depth }, content: inline(token.tokens) };
    case "code":
      return { type: "codeBlock", content: text(token.text) };
    case "blockquote":
      return { type: "blockquote", content: nested(token.tokens) };
    case "list":
      return { type: token.ordered ? "orderedList" : "bulletList", content: token.items.map(listItem) };
    case "table":
      return {
        type: "table",
        content: [row("tableHeader", token.header), ...token.rows.map((cells) => row("tableCell", cells))],
      };
    case "paragraph":
    case "text":
      return paragraph(inline(token.tokens ?? [token]));
    default:
      return paragraph(lines(token.raw.trim()));
  }
}

const paragraph = (content: DocumentNode[]): DocumentNode => ({ type: "paragraph", content });

/** It starts with a paragraph, as the format asks. */
function nested(tokens: Token[]): DocumentNode[] {
  const content = tokens.flatMap((token) =>
    blocks([token]).map((node) => (NESTABLE.includes(node.type) ? node : paragraph(lines(token.raw.trim())))),
  );
  return content[0]?.type === "paragraph" ? content : [paragraph([]), ...content];
}

/** Jira's own boxes can be clicked and cannot hold a list, so a tick is shown as text. */
function listItem({ tokens, task, checked }: Tokens.ListItem): DocumentNode {
  const content = nested(tokens);
  if (task) content[0]?.content?.unshift(...text(checked ? "☑ " : "☐ "));
  return { type: "listItem", content };
}

const row = (type: string, cells: Tokens.TableCell[]): DocumentNode => ({
  type: "tableRow",
  content: cells.map(({ tokens }) => ({ type, attrs: {}, content: [paragraph(inline(tokens))] })),
});

function inline(tokens: Token[], marks: Mark[] = []): DocumentNode[] {
  const plus = (mark: Mark) => [...marks.filter(({ type }) => type !== mark.type), mark];
  return (tokens as MarkedToken[]).flatMap((token) => {
    switch (token.type) {
      case "strong":
      case "em":
      case "del":
        return inline(token.tokens, plus({ type: MARKS[token.type] }));
      case "link":
        return /^https?:\/\//.test(token.href)
          ? inline(token.tokens, plus({ type: "link", attrs: { href: token.href } }))
          : lines(token.raw, marks);
      case "codespan":
        // Code takes no other mark but a link.
        return text(token.text, [{ type: "code" }, ...marks.filter(({ type }) => type === "link")]);
      case "br":
        return { type: "hardBreak" };
      case "text":
      case "escape":
        return lines(token.text, marks);
      default:
        return lines(token.raw, marks);
    }
  });
}

const lines = (words: string, marks?: Mark[]): DocumentNode[] =>
  words.split("\n").flatMap((line, index) => [...(index > 0 ? [{ type: "hardBreak" }] : []), ...text(line, marks)]);

/** Jira refuses a text node that is empty. */
const text = (words: string, marks: Mark[] = []): DocumentNode[] =>
  words ? [{ type: "text", text: words, ...(marks.length > 0 && { marks }) }] : [];
