import { html, raw } from "hono/html";
import type { Block, Column, Report, Row } from "./blocks.ts";
import type { Picture } from "./facts.ts";
import { STYLE } from "./style.ts";

/** The report as one file that runs no script and loads nothing. The `html` tag escapes all that it is given. */
export const toHtml = ({ title, blocks }: Report): string =>
  String(html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<title>${title}</title>
<style>${raw(STYLE)}</style>
</head>
<body>
<main>
${blocks.map((block) => html`${render(block)}\n`)}</main>
</body>
</html>`);

function render(block: Block) {
  switch (block.kind) {
    case "heading":
      return html`<h${block.level} dir="auto">${block.text}</h${block.level}>`;
    case "verdict":
      return html`<p class="verdict"><strong class="badge ${block.verdict.toLowerCase()}">${block.verdict}</strong> ${block.text}</p>`;
    case "next":
      return html`<p>Next: <code>${block.command}</code></p>`;
    case "paragraph":
      return html`<p>${block.text}</p>`;
    case "aside":
      return html`<p class="aside">${block.text}</p>`;
    case "quote":
      return html`<pre>\n${block.text.trimEnd()}</pre>`;
    case "list":
      return html`<ul>${block.items.map((item) => html`<li>${item}</li>`)}</ul>`;
    case "pictures":
      return html`<div class="pictures">${block.pictures.map(figure)}</div>`;
    case "tasks": {
      const { subject = "Task", columns, rows } = block;
      return html`<div class="scrolls" tabindex="0"><table>
<thead><tr><th>${subject}</th><th>State</th>${columns.map((column) => html`<th class="${classOf(column)}">${column.name}</th>`)}</tr></thead>
<tbody>\n${rows.map((each) => row(each, columns))}</tbody>
</table></div>`;
    }
  }
}

const figure = ({ caption, png }: Picture) =>
  html`<figure><img alt="${caption}" src="data:image/png;base64,${png}"><figcaption class="aside">${caption}</figcaption></figure>`;

const classOf = (column?: Column) => (column?.isFigure ? "figure" : "words");

function row({ id, title, note, state, cells }: Row, columns: Column[]) {
  const task = html`<td><b>${id}</b> <bdi>${title}</bdi>${note && html`<div class="aside" dir="auto">${note}</div>`}</td>`;
  const rest = cells.map(
    (cell, index) => html`<td class="${classOf(columns[index])}" data-name="${columns[index]?.name}">${cell}</td>`,
  );
  return html`<tr>${task}<td><span class="badge ${state}">${state}</span></td>${rest}</tr>\n`;
}
