import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseDocument, stringify } from "yaml";
import { slugOf } from "../plan/slug.ts";
import { SOLUTIONS } from "./solutions.ts";

const FRONT_MATTER = /^---[ \t]*\n([\s\S]*?)\n---[ \t]*\n/;

/** The first that a document's type, component or tags name is its folder. */
const CATEGORIES: [category: string, words: RegExp][] = [
  ["security", /security|auth/],
  ["ecto", /ecto|database/],
  ["liveview", /liveview/],
  ["oban", /oban/],
  ["otp", /\botp|genserver|supervisor/],
  ["phoenix", /phoenix|pubsub/],
  ["performance", /performance/],
  ["deployment", /deploy/],
  ["testing", /test/],
  ["build", /build|config/],
];

/** An agent's solution document, dated, with a path that no other has. */
export function prepareSolution(root: string, reply: string, date: string): { path: string; text: string } {
  const [head = "", yaml = ""] = FRONT_MATTER.exec(reply) ?? [];
  const parsed = parseDocument(yaml, { logLevel: "silent" });
  const fields: Record<string, unknown> = parsed.errors.length === 0 ? Object(parsed.toJS()) : {};
  // Front matter that cannot be read stays in the text, where a search still finds its words.
  const body = (parsed.errors.length === 0 ? reply.slice(head.length) : reply).trim();

  const about = [fields.problem_type, fields.component, fields.tags].join(" ").toLowerCase();
  const [category = "general"] = CATEGORIES.find(([, words]) => words.test(about)) ?? [];
  const title = /^#+ (.*)/m.exec(body)?.[1] ?? body;
  const name = [slugOf(title, 40) || "lesson", slugOf(String(fields.module ?? ""), 20)].filter(Boolean).join("-");
  const pathOf = (copy: number) =>
    `${SOLUTIONS}/${category}-issues/${name}${copy > 1 ? `-${copy}` : ""}-${date.replaceAll("-", "")}.md`;
  let copy = 1;
  while (existsSync(join(root, pathOf(copy)))) copy++;
  return { path: pathOf(copy), text: `---\n${stringify({ ...fields, date })}---\n\n${body}\n` };
}
