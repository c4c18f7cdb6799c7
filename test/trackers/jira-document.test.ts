import { expect, test } from "vitest";
import { toDocument } from "../../src/forge/jira/to-document.ts";
import { toMarkdown } from "../../src/forge/jira/to-markdown.ts";

const node = (type, attrs, ...content) => ({ type, attrs, content });
const text = (words, ...marks) => ({ type: "text", text: words, marks });
const paragraph = (...content) => node("paragraph", {}, ...content);
const nodesIn = (each) => [each, ...(each.content ?? []).flatMap(nodesIn)];

test.each([
  "## Plan\n\nSome **bold**, *slanted* and `coded` words,\nand a [link](https://example.test/a).",
  "- One\n\n  - Inside\n- Two",
  "| A | B |\n| --- | --- |\n| a \\| b |  |",
  "> Quoted\n\n---\n\n````text\n```\n{code} *as is*\n````",
  "List<T> & <details> [~accountid:1] ![picture](https://example.test/a.png) [run](javascript:x)",
])("this comes back from a Jira document as it was: %s", (markdown) => {
  expect(toMarkdown(toDocument(markdown))).toBe(markdown);
});

test("a document holds nothing that Jira refuses", () => {
  const nodes = nodesIn(toDocument("```\n```\n\n-\n- # Heading\n  > quote\n\n>\n\n**`code`** ****twice****"));
  expect(nodes.filter((each) => each.text === "")).toEqual([]);
  const holders = nodes.filter(({ type }) => type === "listItem" || type === "blockquote");
  expect(holders.map(({ content }) => content.map(({ type }) => type).join())).toEqual([
    "paragraph",
    "paragraph,paragraph",
    "paragraph",
  ]);
  expect(nodes.flatMap(({ marks }) => marks ?? [])).toEqual([{ type: "code" }, { type: "strong" }]);
});

test("what people add in Jira's editor keeps its words", () => {
  const card = { type: "inlineCard", attrs: { url: "https://acme.atlassian.net/browse/ENG-2" } };
  const document = node(
    "doc",
    {},
    paragraph({ type: "mention", attrs: { id: "1", text: "@Ada" } }, text(" look", { type: "underline" })),
    node("panel", { panelType: "info" }, paragraph(text("By "), { type: "date", attrs: { timestamp: "86400000" } })),
    node("expand", { title: "More" }, node("mediaSingle", {}, { type: "media", attrs: { alt: "a.png" } })),
    node(
      "taskList",
      {},
      node("taskItem", { state: "DONE" }, card),
      node("taskList", {}, node("taskItem", {}, text("Sub"))),
    ),
    node("orderedList", { order: 3 }, node("listItem", {}, paragraph(text("Third")))),
  );
  expect(toMarkdown(document).split("\n\n")).toEqual([
    "@Ada look",
    "By 1970-01-02",
    "More",
    "[attachment: a.png]",
    "- [x] https://acme.atlassian.net/browse/ENG-2\n  - [ ] Sub",
    "3. Third",
  ]);
});
