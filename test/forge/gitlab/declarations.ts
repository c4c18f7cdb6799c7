// No package that can be installed holds GitLab's OpenAPI description. Gitbeaker's types are the nearest thing.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

/** Fields that GitLab's documentation has, and that Gitbeaker lacks or types otherwise, by the type that they are in. */
const DOCUMENTED = {
  CommitStatusSchema: ["pipeline_id"],
  DiscussionNoteSchema: ["position", "resolved", "internal"],
  IssueNoteSchema: ["internal"],
  MergeRequestNoteSchema: ["internal", "position", "resolved", "type"],
  ExpandedMergeRequestSchema: ["detailed_merge_status"],
  ProjectSchema: ["merge_trains_enabled", "merge_pipelines_enabled"],
};
/** These only take fields away from a type, or pick one of them. */
const NARROWING = ["Omit", "MappedOmit", "Pick", "OneOf", "OneOrNoneOf", "AllOrNone", "Partial"];

/** Gives the judge of a route from the Gitbeaker method that calls it, such as "Issues.edit". */
export function loadDeclarations() {
  const ts = createRequire(new URL("../openapi/", import.meta.url))("typescript");
  const Kind = ts.SyntaxKind;
  const path = require.resolve("@gitbeaker/core").replace(/js$/, "d.ts");
  const { statements } = ts.createSourceFile(path, readFileSync(path, "utf8"), ts.ScriptTarget.Latest);
  const named = (name) => statements.filter((statement) => statement.name?.text === name);

  function fieldsOf(type) {
    const name = (type.typeName ?? type.expression)?.text;
    if (NARROWING.includes(name)) return fieldsOf(type.typeArguments[0]);
    if (name) return named(name).flatMap((declared) => fieldsOf(declared.type ?? declared));
    const bases = type.heritageClauses?.flatMap(({ types }) => [...types]) ?? type.types ?? [];
    return [...(type.members ?? []), ...bases.flatMap(fieldsOf)];
  }

  /** Why `value` is not of this type, if it is not. A field may be left out, but none may be made up. */
  function misfit(type, value, at) {
    const wrong = (fits) => (fits ? undefined : `${at} cannot be ${JSON.stringify(value)}`);
    const alias = named(type.typeName?.text)[0];
    if (alias?.kind === Kind.TypeAliasDeclaration && !alias.typeParameters) return misfit(alias.type, value, at);
    if (type.kind === Kind.ParenthesizedType) return misfit(type.type, value, at);
    if (type.kind === Kind.ConditionalType) return misfit(type.trueType, value, at);
    if (type.kind === Kind.UnionType) {
      const reasons = type.types.map((choice) => misfit(choice, value, at));
      return reasons.every(Boolean) ? reasons.join(", or ") : undefined;
    }
    if (type.kind === Kind.LiteralType) return wrong(value === (type.literal.text ?? null));
    if (type.kind === Kind.ArrayType) {
      return wrong(Array.isArray(value)) ?? value.map((item) => misfit(type.elementType, item, at)).find(Boolean);
    }
    const keyword = ts.tokenToString(type.kind);
    if (keyword) return wrong(keyword === "unknown" || typeof value === keyword.replace("void", "undefined"));
    if (alias?.kind === Kind.EnumDeclaration || type.typeName?.text === "Exclude")
      return wrong(Number.isInteger(value));
    if (typeof value !== "object" || value === null) return wrong(false);
    const declared = Object.entries(value).filter(([key]) => !DOCUMENTED[type.typeName?.text]?.includes(key));
    return misfitIn(fieldsOf(type), declared, at);
  }

  function misfitIn(fields, entries, at) {
    for (const [key, value] of entries.filter(([, value]) => value !== undefined)) {
      const field = fields.find(({ name }) => name?.text === key);
      const reason = field ? misfit(field.type, value, `${at}.${key}`) : `${at} has no ${key}`;
      if (reason) return reason;
    }
  }

  return function operation(call) {
    const [resource, method] = call.split(".");
    const { parameters, type } = named(resource)
      .flatMap(({ members }) => [...members])
      .findLast(({ name }) => name?.text === method);
    const takes = [...parameters, ...fieldsOf(parameters.at(-1).type)];
    const camelCase = (key) => key.replace(/_(\w)/g, (_, letter) => letter.toUpperCase());
    const assertFits = (reason) => {
      if (reason) throw new Error(reason);
    };
    return {
      checkRequest(given) {
        const entries = Object.entries(given).map(([key, value]) => [camelCase(key), value]);
        assertFits(misfitIn(takes, entries, call));
      },
      // The type is Promise<GitlabAPIResponse<Reply, …>>.
      checkReply: (value) => assertFits(misfit(type.typeArguments[0].typeArguments[0], value, `The reply to ${call}`)),
    };
  };
}
