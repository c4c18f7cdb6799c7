import type { SgNode } from "@ast-grep/napi";

/** The Elixir in a template, as one program with each expression on the line where it stood. */
export function codeInTemplate(template: string, isHeex: boolean): string {
  const token = isHeex
    ? /<%!--[\s\S]*?(?:--%>|$)|<%[\s\S]*?(?:%>|$)|<!--|-->|<\/?[a-zA-Z.:][\w.:-]*|=\s*(?:"[^"]*"|'[^']*')|phx-no-curly-interpolation|[>{]/g
    : /<%!--[\s\S]*?(?:--%>|$)|<%[\s\S]*?(?:%>|$)/g;
  let code = "";
  let copied = 0;
  const keep = (start: number, end: number, text: string) => {
    code += lineBreaks(template.slice(copied, start)) + text;
    copied = end;
  };

  // Braces are plain text in comments, scripts, styles and quoted attributes. `<% %>` is code everywhere.
  let tag: { name: string; plain: boolean } | undefined;
  let plainUntil: string | undefined;
  for (let match = token.exec(template); match; match = token.exec(template)) {
    const [text] = match;
    if (text.startsWith("<%")) {
      if (!/^<%(?:!--|%|=?\s*#.*$)/.test(text))
        keep(match.index, token.lastIndex, `${text.replace(/^<%=?|%>$/g, "")};`);
    } else if (text.startsWith("=")) {
      if (!tag) token.lastIndex = match.index + 1;
    } else if (plainUntil) {
      if (text === plainUntil) plainUntil = undefined;
    } else if (text === "{") {
      token.lastIndex = closingBrace(template, match.index) + 1;
      keep(match.index, token.lastIndex, `[${template.slice(match.index + 1, token.lastIndex - 1)}];`);
    } else if (text === "<!--") {
      plainUntil = "-->";
    } else if (text.startsWith("<")) {
      tag = { name: text.slice(1), plain: text === "<script" || text === "<style" };
    } else if (tag && text.startsWith("phx-")) {
      tag.plain = true;
    } else {
      if (tag?.plain && template[match.index - 1] !== "/") plainUntil = `</${tag.name}`;
      tag = undefined;
    }
  }
  return code;
}

/** The same for all the template sigils of an Elixir file. */
export function codeInSigils(tree: SgNode): string {
  let code = "";
  let line = 0;
  for (const sigil of tree.findAll({ rule: { kind: "sigil", regex: "^~[HLE][^A-Z]" } })) {
    const body = sigil.children().find((child) => child.kind() === "quoted_content");
    if (!body) continue;
    const part = "\n".repeat(body.range().start.line - line) + codeInTemplate(body.text(), sigil.text()[1] === "H");
    line += lineBreaks(part).length;
    code += part;
  }
  return code;
}

function closingBrace(template: string, open: number): number {
  const braces = /\\[{}]|[{}]/g;
  braces.lastIndex = open;
  let depth = 0;
  for (let match = braces.exec(template); match; match = braces.exec(template)) {
    if (match[0] === "{") depth++;
    if (match[0] === "}" && --depth === 0) return match.index;
  }
  return template.length;
}

const lineBreaks = (text: string) => text.replace(/[^\n]+/g, "");
