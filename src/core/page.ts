/** What a task's `Page:` line asks: that this page opens, and shows these texts. */
export interface PageLine {
  path: string;
  texts: string[];
}

/** How to start the project's server. `{port}` in `run` and `url` stands for a free port. */
export interface Serve {
  run: string;
  url: string;
  /** Milliseconds that the server may take to listen. */
  wait?: number;
  /** The browser's program, if it is not found by its usual names. */
  browser?: string;
}

/** The kinds of failure that say nothing about the page, and that only a person can mend. */
export const PAGE_SETUP_FAULTS = ["no-browser", "address-taken"];

const PREFIX = "Page: ";
const ADDRESS = /^`?(?:https?:\/\/[^/\s`]+)?(\/[^\s`]*?)`?[.,:]?(?=\s|$)/;
const QUOTED = /"(?:\\.|[^"\\])+"|“[^”]+”|`[^`]+`|'[^']+'|‘[^’]+’/g;
const VERB = /^(?:should |must )?(?:shows?|contains?|displays?|says?|has)\b:?/i;

/** Reads what follows `Page:`. `rest` is any wording that cannot be checked. */
export function readPageWords(words: string): (PageLine & { rest: string }) | undefined {
  const [address, path] = ADDRESS.exec(words) ?? [];
  if (!address || !path) return undefined;
  const claim = words.slice(address.length, 2000).trim();
  const list = claim.replace(VERB, "");
  const isAllQuoted = list !== claim && /^(?:[\s,.]|and)*$/.test(list.replace(QUOTED, ""));
  const texts = isAllQuoted
    ? (list.match(QUOTED) ?? []).map((text) => text.slice(1, -1).replace(/\\(["\\])/g, "$1"))
    : [];
  return { path, texts, rest: isAllQuoted ? "" : claim };
}

/** A page as it stands among a task's `verify` lines. */
export const writePageLine = ({ path, texts }: PageLine): string =>
  `${PREFIX}${path}${texts.length > 0 ? " shows " : ""}${texts.map((text) => `"${text.replace(/["\\]/g, "\\$&")}"`).join(", ")}`;

export const readPageLine = (line: string): PageLine | undefined =>
  line.startsWith(PREFIX) ? readPageWords(line.slice(PREFIX.length)) : undefined;

/** The name of a task's check of a page. */
export const pageName = (task: string): string => `Page of ${task}`;
