/** GitHub refuses a comment or a description of more characters than this. */
export const COMMENT_LIMIT = 65_536;

/** Invisible, and it ends a match. Unlike a backslash or an entity, it works the same inside and outside code. */
export const BREAK = "\u2060";

/** The words by which any of the forges closes an issue, split where the break goes. */
const CLOSING = /\b(?:[Cc]los|[Ff]i|[Rr]esol|[Rr]eop|[Ii]mplem)/.source;
const ENDING = /(?:[xv]?(?:e[sd]?|ing)|x|ent?(?:s|ed|ing)?)\b[\s:*_`[(<]{0,40}(?:issues? {1,40})?/.source;

const LIVE = [
  /@(?=\w)/g,
  /<(?=!--)/g,
  /(?:`{3}|~{3})[ \t]{0,20}(?=maverick-)/gi,
  // An entity would turn back into the character that it spells.
  /&(?=#|commat;|num;)/gi,
  // A closing word needs a reference after it, with nothing but markup between.
  new RegExp(`${CLOSING}(?=${ENDING}(?:[\\w./-]{0,200}[#!]\\d|g[hl]-\\d|issue:|https?:))`, "gi"),
  // GitLab also closes an issue in Jira. Only capitals tell its key from a word such as utf-8.
  new RegExp(`${CLOSING}(?=${ENDING}[A-Z][A-Z\\d_]{1,30}-\\d)`, "g"),
];

/** Text from an agent or an issue, made unable to forge a marker, mention people or close issues. */
export const inert = (text: string): string => LIVE.reduce((safe, live) => safe.replace(live, `$&${BREAK}`), text);

/** `body`, cut to the limit if need be. `where` then says where the rest is. */
export function withinLimit(body: string, where: string, limit = COMMENT_LIMIT): string {
  if (body.length <= limit) return body;
  const pointer = `\n\n*Cut to fit. ${where}*`;
  const room = limit - pointer.length - 100;
  const lineEnd = body.lastIndexOf("\n", room);
  const kept = body.slice(0, lineEnd > room / 2 ? lineEnd : room).replace(/[\ud800-\udbff]$/, "");
  return `${kept}${closingFence(kept)}${pointer}`;
}

/** `text` as a block of code, which nothing in it can end. */
export function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}text\n${text.trimEnd()}\n${fence}`;
}

/** What ends the block of code that `text` leaves open, if it leaves one. */
export function closingFence(text: string): string {
  let open = "";
  for (const [, fence = "", rest] of text.matchAll(/^ {0,3}(`{3,90}|~{3,90})(.*)$/gm)) {
    if (!open) open = fence;
    else if (fence.startsWith(open) && !rest?.trim()) open = "";
  }
  return open && `\n${open}`;
}
