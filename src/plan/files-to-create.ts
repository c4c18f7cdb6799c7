import { pathsInSentence } from "./markdown/fields.ts";

const CREATES = /^[\s*_+-]*(?:\[.\] )?[*_]*(?:create|add|write|implement|generate|scaffold|new(?: files?)?)\b/i;
const CREATES_PATH = /^\W*(?:x\] )?\W*(?:create|new)(?: (?:a |the )?(?:new )?files?)?[*_: ]+`?[^\s`]+\.\w/i;
const MARKED_NEW = /\((?:new|create)(?: file)?\)/i;
/** After these, a sentence speaks of other files than the one to make. */
const TURNS_AWAY =
  /\b(?:instead of|rather than|replac\w+|remov\w+|delet\w+|renam\w+|mov\w+|drop\w*|not|from|like|as in|similar to|based on|such as|or|for|that|which|when|if|to (?:read|load|save|write|parse))\s|\be\.g\.|\. /i;
/** A bare word with a dot may be a method or a setting. */
const SOURCE_FILE =
  /\.(?:[cm]?[jt]sx?|py|exs?|heex|rs|go|rb|java|kt|cs|php|swift|c|cc|cpp|h|sh|sql|vue|svelte|css|html|md|toml|ya?ml|json|txt)$/;

/** Outside the repository, a pattern, or a name that a generator will choose. */
const NOT_LITERAL = /^(?:\.\.|[/~])|[*?{}<>$\s]|YYYY|XXX|NNN|\btimestamp_|(?:migrations|migrate|versions)\//i;

/** The files that a task's own words say to make. In its body only a plain "Create" or "(new)" counts. */
export function filesToCreate({ title, body }: { title: string; body: string }): string[] {
  // What follows "Part of" is the parent's, and another of its tasks may make the file.
  const [own = ""] = body.replace(/(```|~~~)[\s\S]*?\1/g, "").split(/^Part of /m);
  const lines = own.split("\n").map((line) => line.slice(0, 500));
  const sentences = [
    ...(CREATES.test(title) ? [title.slice(0, 500)] : []),
    ...lines.filter((line) => CREATES_PATH.test(line)),
    ...lines.flatMap((line) => line.split(/[,;]/)).filter((part) => MARKED_NEW.test(part)),
  ];
  const paths = sentences.flatMap((sentence) => pathsInSentence(withoutAsides(sentence)));
  return [...new Set(paths)].filter((path) => SOURCE_FILE.test(path) && !NOT_LITERAL.test(path));
}

/** "Create a model for invoices in src/invoice.js" still names its file, after an "in" or an "at". */
function withoutAsides(sentence: string): string {
  const turn = sentence.search(TURNS_AWAY);
  if (turn < 0) return sentence;
  const placed = /^(?:for|that|which)\s[^.]*? (?:in|at) (\S+)$/.exec(sentence.slice(turn).trim())?.[1] ?? "";
  return `${sentence.slice(0, turn)} ${placed}`;
}
