export type ListName = "files" | "tests";
export type Lists = Partial<Record<ListName, string[]>>;

/** A command cut at its placeholders. `quote` is the quote of the longer string that one stands in. */
export type Template = (string | { list: ListName; quote?: string })[];

/** Well below every system's limit, and the 128 KiB of one argument, into which npm joins them again. */
const BATCH_BYTES = 48_000;
const TOKEN = /\$\{\w+\}|(["']?)\{(files|tests)\}\1|\$\(|(?<=^|\s)#|\\[^']|./gs;
const CLOSERS: Record<string, string> = { "'": "'", '"': '"', "`": "`", "$(": ")", "(": ")", "#": "\n" };
const HARMLESS = /^[\p{L}\p{N}_./@+-]+$/u;

export function parseCommand(command: string): Template {
  const template: Template = [];
  const open: string[] = [];
  let isEscaped = false;
  for (const [token, , name] of command.matchAll(TOKEN)) {
    const inside = open.at(-1) ?? "";
    const isQuoted = inside === "'" || inside === '"';
    if (name && inside !== "#") template.push({ list: name as ListName, ...(isQuoted && { quote: inside }) });
    else {
      template.push(token);
      const opens = inside === '"' ? ["`", "$("].includes(token) : inside !== "'" && inside !== "#" && token in CLOSERS;
      if (!isEscaped && token === CLOSERS[inside]) open.pop();
      else if (!isEscaped && opens) open.push(token);
    }
    isEscaped = token === "\\" && inside !== "'";
  }
  return template;
}

export const uses = (template: Template, list: ListName): boolean =>
  template.some((part) => typeof part !== "string" && part.list === list);

/** Inside a longer string, as in `sh -c 'lint {files}'`, another shell may read the names. This finds one unfit for that. */
export function unsafeName(template: Template, lists: Lists): string | undefined {
  return template
    .flatMap((part) => (typeof part !== "string" && part.quote ? (lists[part.list] ?? []) : []))
    .find((name) => !HARMLESS.test(name));
}

/** The arguments of `sh`, once for each batch. The script holds only references to the names, which follow it. */
export function shellCalls(template: Template, lists: Lists): string[][] {
  const fileBatches = batches(lists.files ?? []);
  const testBatches = batches(lists.tests ?? []);
  return Array.from({ length: Math.max(fileBatches.length, testBatches.length) }, (_, index) => {
    const files = fileBatches[index % fileBatches.length] ?? [];
    const tests = testBatches[index % testBatches.length] ?? [];
    const references = {
      files: files.map((_, at) => `\${${at + 1}}`),
      tests: tests.map((_, at) => `\${${files.length + at + 1}}`),
    };
    const script = template.map((part) => {
      if (typeof part === "string") return part;
      const { list, quote } = part;
      return quote ? `${quote}"${references[list].join(" ")}"${quote}` : `"${references[list].join('" "')}"`;
    });
    // One stream keeps the lines in the order in which they were written.
    return ["-c", `exec 2>&1; ${script.join("")}`, "sh", ...files, ...tests];
  });
}

function batches(names: string[]): string[][] {
  const all: string[][] = [[]];
  let bytes = 0;
  for (const name of names) {
    // A name also costs a pointer, and a reference in the script.
    const cost = Buffer.byteLength(name) + 32;
    bytes += cost;
    if (bytes > BATCH_BYTES) {
      all.push([]);
      bytes = cost;
    }
    all.at(-1)?.push(name);
  }
  return all;
}
