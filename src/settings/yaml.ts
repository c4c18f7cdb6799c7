import { type Document, isMap, isNode, isScalar, Lexer, LineCounter, parseDocument, visit } from "yaml";
import * as z from "zod";
import { PawlError } from "../core/errors.ts";
import { respell } from "./respell.ts";

const MAX_LENGTH = 1_000_000;

type Issue = z.core.$ZodIssue;

/** A YAML file held to a schema. A fault is reported with its line, and with `reference` on where to read more. */
export function readYaml<Schema extends z.ZodType>(
  text: string,
  { name, schema, reference }: { name: string; schema: Schema; reference: string },
): { value: z.output<Schema>; lineOf(...path: string[]): number } {
  if (text.length > MAX_LENGTH) throw new PawlError("usage", `${name} is over the limit of 1 MB.`, reference);
  if (text.includes("\0")) throw new PawlError("usage", `${name} is not UTF-8 text.`, "Save it as UTF-8.");
  const lineCounter = new LineCounter();
  const document = parseDocument(cleaned(text, name), {
    lineCounter,
    prettyErrors: false,
    merge: true,
    logLevel: "error",
  });
  const at = (offset: number) => `${name}:${lineCounter.linePos(offset).line}`;

  // An unquoted command that starts with `!` is only a warning to YAML, which then drops its first word.
  const [problem] = [...document.errors, ...document.warnings];
  if (problem) {
    const hint =
      problem.code === "TAB_AS_INDENT"
        ? "Indent with spaces."
        : "Check the indentation, and put quotes around a value that holds { } [ ] : # * or !";
    throw new PawlError("usage", `${at(problem.pos[0])}: ${problem.message}`, hint);
  }
  const data = plainValue(document, at) ?? {};
  const check = () => schema.safeParse(data, { error: expectedKeys });
  const asTyped = check();
  const parsed = asTyped.error && respell(data, asTyped.error.issues) ? check() : asTyped;
  if (parsed.success)
    return { value: parsed.data, lineOf: (...path) => lineCounter.linePos(offsetOf(document, path)).line };

  const issue = closest(parsed.error.issues);
  const unknown = issue.code === "unrecognized_keys" ? issue.keys.slice(0, 1) : [];
  const path = [...issue.path, ...unknown].map(String);
  const message =
    unknown.length > 0 ? `unknown key "${path.join(".")}"` : [path.join("."), issue.message].filter(Boolean).join(": ");
  const fix =
    unknown.length > 0
      ? ["Correct its spelling or its indentation, or remove it.", `There pawl ${issue.message}.`]
      : [];
  throw new PawlError("usage", `${at(offsetOf(document, path))}: ${message}`, ...fix, reference);
}

/** For a mapping whose schema has no message of its own. */
const expectedKeys: z.core.$ZodErrorMap = ({ inst }) =>
  inst instanceof z.ZodObject ? `expected keys from: ${Object.keys(inst.shape).join(", ")}` : undefined;

/** What comes along from a web page or a chat, and for which YAML's own complaint would not name the cause. */
const PASTED = [
  { mark: /^```/, what: "a Markdown fence", fix: "Remove the lines of ``` around the text." },
  {
    mark: /^[^#]*[\u00a0\u202f\u200b]/,
    what: "a no-break or zero-width space",
    fix: 'Type the spaces on that line again. If one is meant, write it as "\\u00a0", in double quotes.',
  },
];

/** Mends or refuses what the parser would misread in silence, or refuse without the cause. */
function cleaned(text: string, name: string): string {
  // The parser takes a lone CR for part of the line, so a first comment would swallow the whole file.
  const lines = text.split(/\r\n?|\n/);
  const refuse = (line: number, what: string, fix: string) =>
    new PawlError("usage", `${name}:${line}: this line holds ${what}.`, fix);
  for (const { mark, what, fix } of PASTED) {
    const at = lines.findIndex((line) => mark.test(line));
    if (at >= 0) throw refuse(at + 1, what, fix);
  }
  const clean = lines.join("\n");
  const tokens = [...new Lexer().lex(clean)];
  const not = tokens.indexOf("!");
  if (not < 0) return clean;
  const line = tokens.slice(0, not).join("").split("\n").length;
  throw refuse(line, "a bare !, which YAML would drop from the command", "Put quotes around the whole command.");
}

function plainValue(document: Document, at: (offset: number) => string): unknown {
  try {
    return document.toJS();
  } catch (error) {
    const offsets: number[] = [];
    visit(document, { Alias: (_, alias) => void (alias.resolve(document) || offsets.push(alias.range?.[0] ?? 0)) });
    throw new PawlError(
      "usage",
      `${at(offsets[0] ?? 0)}: ${(error as Error).message}`,
      "Put quotes around a value that starts with *",
    );
  }
}

/** Of a union's complaints, the one about the form that the user came nearest to. */
function closest(issues: readonly Issue[]): Issue {
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? (issues[0] as Issue);
  if (issue.code !== "invalid_union") return issue;
  const [nearest] = issue.errors
    .map((branch) => ({ inner: closest(branch), faults: branch.length }))
    .filter(({ inner }) => inner.path.length > 0 || inner.code === "unrecognized_keys")
    .sort((one, other) => one.faults - other.faults || other.inner.path.length - one.inner.path.length);
  return nearest ? { ...nearest.inner, path: [...issue.path, ...nearest.inner.path] } : issue;
}

/** Where the key at `path` stands, or failing that the nearest one above it. */
function offsetOf(document: Document, path: string[]): number {
  if (path.length === 0) return 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const key = isMap(parent) && parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key;
  return (isNode(key) ? key.range?.[0] : undefined) ?? offsetOf(document, path.slice(0, -1));
}
