import type { FileChange } from "../../core/changes.ts";
import type { PlanTask } from "../../core/plan.ts";
import { mentions, proseOf } from "../routes/keywords.ts";
import { buildersOf, listPaths, requiredFields, snakeName } from "./factories.ts";
import { codeOf, modulesIn, sourcesUnder } from "./project.ts";

export { reviewLaws } from "./review-laws.ts";
export { securityChecklist } from "./security-checklist.ts";

const REQUIRES = /\b(?:required|requires?|mandatory|non-?null(?:able)?|not null|null: false)\b|_required\b|@required/i;
const CREATES = /\b(?:create|extract|introduce|define|generate|scaffold|new|add\b.{0,80}\bmodule)\b/i;
const MAX_MODULES = 5;

type Module = { name: string; code: string; path: string };

/** What the worker should know before it starts: the factories to update, and the modules that already exist. */
export function phoenixAdvice(task: PlanTask, root: string): string[] {
  const text = `${task.title}\n${proseOf(task.body)}`;
  const requires = REQUIRES.test(text);
  const created = namesToCreate(text);
  if (!requires && created.length === 0) return [];

  const modules = sourcesUnder(root, "lib").flatMap(({ path, text }) =>
    modulesIn(text).map((module) => ({ ...module, path })),
  );
  const schemas = requires ? modules.filter((module) => isSchemaOf(module, text, task.files)) : [];
  return [...factoriesToUpdate(schemas, root), ...alreadyDefined(modules, created)];
}

/** The same advice about factories, from a diff in which a schema came to require more fields. */
export function staleFactories(changes: readonly FileChange[], root: string): string[] {
  const grown = changes.flatMap(grownSchemas);
  if (grown.length === 0) return [];
  const sources = testData(root);
  return grown.flatMap(({ name, fields }) => {
    const stale = buildersOf(name, sources).filter(({ text }) =>
      fields.some((field) => !new RegExp(`\\b${field}\\b`).test(text)),
    );
    return stale.length === 0
      ? []
      : `${name} now requires ${fields.join(", ")}. Supply that in the factories and fixtures in ${listPaths(stale)}.`;
  });
}

function grownSchemas({ path, before, after }: FileChange): { name: string; fields: string[] }[] {
  if (!path.endsWith(".ex") || before === undefined || after === undefined) return [];
  const had = new Map(modulesIn(codeOf(before)).map(({ name, code }) => [name, requiredFields(code)]));
  return modulesIn(codeOf(after))
    .map(({ name, code }) => ({
      name,
      fields: requiredFields(code).filter((field) => !had.get(name)?.includes(field)),
    }))
    .filter(({ fields }) => fields.length > 0);
}

function factoriesToUpdate(schemas: Module[], root: string): string[] {
  if (schemas.length === 0) return [];
  const sources = testData(root);
  return schemas
    .map(({ name }) => ({ name, builders: buildersOf(name, sources) }))
    .filter(({ builders }) => builders.length > 0)
    .slice(0, MAX_MODULES)
    .map(
      ({ name, builders }) =>
        `If ${name} gains a required field, give it a value in the factories and fixtures in ${listPaths(builders)} before you run the tests.`,
    );
}

function alreadyDefined(modules: Module[], names: string[]): string[] {
  return modules
    .filter((module) => names.some((name) => `.${module.name}`.endsWith(`.${name}`)))
    .slice(0, MAX_MODULES)
    .map(({ name, path }) => `${name} already exists in ${path}. Extend it there, and do not define it again.`);
}

/** Capitalised names after a verb of making, less those that the sentence only draws on: "from MyApp.Accounts". */
function namesToCreate(text: string): string[] {
  return text.split(/\n|[.;] /).flatMap((sentence) => {
    const verb = CREATES.exec(sentence);
    const rest = verb ? sentence.slice(verb.index + 1) : "";
    const names = rest.matchAll(
      /\b(from |in |for |of |using |with |on )?(?:the )?`?\b([A-Z]\w*(?:\.[A-Z]\w*)*)(\.[a-z])?/g,
    );
    return [...names].flatMap(([, preposition, name = "", call]) => (preposition || call ? [] : name));
  });
}

function isSchemaOf({ name, code, path }: Module, text: string, files: string[]): boolean {
  if (!/^[ \t]*(?:embedded_)?schema\b/m.test(code)) return false;
  return files.includes(path) || mentions(text, [snakeName(name).replaceAll("_", " ")]);
}

const testData = (root: string) => sourcesUnder(root, "test", "lib", "priv/repo");
