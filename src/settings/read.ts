import { Lexer } from "yaml";
import { PawlError } from "../core/errors.ts";
import { type Settings, settingsSchema } from "./schema.ts";
import { readYaml } from "./yaml.ts";

const REFERENCE = "docs/settings.md lists every setting, and `pawl init --print` shows what is detected.";
/** Anything longer is refused for its size. */
const LONGEST_CLEANED = 1_000_000;

/** The settings in the text of `pawl.yaml`, or the defaults when there is none. */
export const readSettings = (text = ""): Settings =>
  readYaml(cleanYaml(text, "pawl.yaml"), { name: "pawl.yaml", schema: settingsSchema, reference: REFERENCE }).value;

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
export function cleanYaml(text: string, name: string): string {
  if (text.length > LONGEST_CLEANED) return text;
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
