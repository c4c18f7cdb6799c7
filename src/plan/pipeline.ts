import { posix } from "node:path";
import * as z from "zod";
import { PawlError } from "../core/errors.ts";
import type { PlanTask } from "../core/plan.ts";
import { agent } from "../settings/schema.ts";
import { command, oneOrMore, word } from "../settings/values.ts";
import { readYaml } from "../settings/yaml.ts";
import { refuseCycle } from "./depends.ts";
import { fixedDocument } from "./fixed.ts";
import { oneLine } from "./one-line.ts";
import type { PlanDocument } from "./source.ts";

const REFERENCE = "docs/teams.md describes a pipeline.";
const MAX_STEPS = 200;
const TITLE_WIDTH = 80;
const PROMPT = "expected what the agent is to do";

const step = z.strictObject(
  {
    prompt: z.string(PROMPT).trim().min(1, PROMPT),
    agent: agent.optional(),
    needs: z.union([word, z.array(word)], "expected a step's name, or a list of them").nullish(),
    produces: oneOrMore(z.string().min(1), "expected the file that it must write, or a list of them"),
    check: command.optional(),
  },
  "expected a step, with `prompt:` and `produces:`",
);

const schema = z.strictObject(
  {
    name: word.optional(),
    steps: z
      .record(z.string(), step, "expected steps by name, such as `security: { prompt: ..., produces: ... }`")
      .refine((steps) => Object.keys(steps).length > 0, "expected at least one step")
      .refine((steps) => Object.keys(steps).length <= MAX_STEPS, `expected at most ${MAX_STEPS} steps`),
  },
  "expected a pipeline, with `steps:`",
);

/** Reads a pipeline as a plan whose tasks are its steps. It has no boxes: only the ledger says what is done. */
export function readPipeline(text: string, path: string): PlanDocument {
  const { value, lineOf } = readYaml(text, { name: path, schema, reference: REFERENCE });
  const steps = Object.entries(value.steps);
  const producers = new Map<string, string>();

  const tasks = steps.map(([id, { prompt, needs, produces, check }]): PlanTask => {
    const fault = (key: string, message: string, fix: string) =>
      new PawlError("usage", `${path}:${lineOf("steps", id, key)}: ${id} ${message}`, fix);
    const depends = [...new Set([needs ?? []].flat())];
    const unknown = depends.find((name) => !Object.hasOwn(value.steps, name));
    if (unknown !== undefined) {
      throw fault(
        "needs",
        `needs "${unknown}", which is not a step.`,
        `The steps are: ${Object.keys(value.steps).join(", ")}`,
      );
    }
    const artifacts = [...new Set(produces.map((file) => posix.normalize(file)))];
    for (const file of artifacts) {
      const wrong = faultIn(file, path) ?? (producers.has(file) && `which ${producers.get(file)} produces too`);
      if (wrong)
        throw fault("produces", `produces ${file}, ${wrong}.`, "Name a file of its own, from the repository root.");
      producers.set(file, id);
    }
    const about = { id, title: titleOf(prompt), body: prompt, line: lineOf("steps", id), files: artifacts, artifacts };
    const terms = { depends, dependsStated: true, verify: check ? [check] : [], allow: [], tags: [] };
    return { ...about, ...terms, mark: "open", optional: false, human: false };
  });
  refuseCycle(tasks, path);
  tasks.sort((one, other) => one.line - other.line);

  const agents = new Map(steps.flatMap(([id, { agent }]) => (agent ? [[id, agent] as const] : [])));
  return { ...fixedDocument(text, { dialect: "pipeline", title: value.name ?? "", tasks }), agents };
}

function faultIn(file: string, pipeline: string): string | undefined {
  if (/^(\/|~|[a-z]:[\\/]|\.\.([\\/]|$))/i.test(file)) return "which is outside the repository";
  if (file === "." || /[*\\\p{Cc}]|\/$/u.test(file)) return "which is not the path of one file";
  if (/(^|\/)\.git(\/|$)/i.test(file)) return "which is git's own";
  return file === pipeline || file === "pawl.yaml" ? "which no agent may write" : undefined;
}

function titleOf(prompt: string): string {
  const letters = [...oneLine(prompt.split(/(?<=[.!?:])\s|\n\n/, 1).join())];
  return letters.length > TITLE_WIDTH ? `${letters.slice(0, TITLE_WIDTH - 1).join("")}…` : letters.join("");
}
