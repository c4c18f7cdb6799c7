import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

const MODULES = fileURLToPath(new URL("openapi/node_modules/", import.meta.url));
export const DESCRIPTION = `${MODULES}@octokit/openapi/generated/api.github.com.json`;

const PLACEHOLDERS = { uri: "http://127.0.0.1/", "date-time": "2026-01-01T00:00:00Z", email: "someone@example.test" };

/** GitHub's published OpenAPI description, as a judge of requests and replies. */
export function loadDescription() {
  if (!existsSync(DESCRIPTION)) throw new Error("Run: node scripts/install.mjs test/forge/openapi");
  const require = createRequire(MODULES);
  const { paths, components } = JSON.parse(readFileSync(DESCRIPTION, "utf8"));
  const follow = (node) =>
    node?.$ref
      ? follow(
          node.$ref
            .split("/")
            .slice(2)
            .reduce((at, key) => at[key], components),
        )
      : node;
  const Ajv = require("ajv");
  const ajv = require("ajv-formats")(
    new Ajv({ strict: false, logger: false, code: { optimize: false }, validateSchema: false, inlineRefs: false }),
  );
  const added = new Set();

  /** The schema as Ajv takes it: `nullable` becomes a choice, and each named part is added when it is first met. */
  function translate(schema) {
    if (Array.isArray(schema)) return schema.map(translate);
    if (typeof schema !== "object" || schema === null) return schema;
    if (typeof schema.$ref === "string") {
      const name = schema.$ref.split("/").at(-1);
      if (!added.has(name) && added.add(name)) ajv.addSchema(translate(follow(schema)), name);
      return { $ref: name };
    }
    const { nullable, example: _, ...rest } = schema;
    const plain = Object.fromEntries(Object.entries(rest).map(([key, value]) => [key, translate(value)]));
    return nullable ? { anyOf: [{ type: "null" }, plain] } : plain;
  }

  const validators = new Map();
  function check(schema, value, what) {
    if (!validators.has(schema)) validators.set(schema, ajv.compile(translate(schema)));
    const validate = validators.get(schema);
    if (!validate(value)) throw new Error(`${what}: ${ajv.errorsText(validate.errors)}`);
  }

  /** `value`, with a placeholder for each required field that it lacks. A field that GitHub has not is an error. */
  function complete(node, value) {
    const schema = follow(node);
    if (value === null || (value === undefined && schema.nullable)) return null;
    const choices = schema.oneOf ?? schema.anyOf ?? schema.allOf;
    if (choices && !schema.properties) {
      // A ruleset's rules are told apart by their `type`.
      const typesOf = (choice) => follow(follow(choice).allOf?.[0])?.properties?.type?.enum;
      const fits = (choice) =>
        typesOf(choice)?.includes(value?.type) ?? (follow(choice).type === "string") === (typeof value === "string");
      return complete(choices.find(fits) ?? choices[0], value);
    }
    if (schema.type === "array") return (value ?? []).map((item) => complete(schema.items, item));
    if (schema.type !== "object" && !schema.properties) {
      return (
        value ??
        schema.enum?.[0] ??
        { integer: 0, number: 0, boolean: false }[schema.type] ??
        PLACEHOLDERS[schema.format] ??
        "x"
      );
    }
    const given = Object.keys(value ?? {}).filter((key) => value[key] !== undefined);
    const keys = [...new Set([...(schema.required ?? []), ...given])];
    // The description requires a few fields that it does not describe, such as a label's `archived_at`.
    const undescribed = (key) => (schema.required?.includes(key) ? { nullable: true } : undefined);
    const fieldOf = (key) =>
      schema.properties?.[key] ?? undescribed(key) ?? fail(`GitHub's ${schema.title} has no field ${key}`);
    return Object.fromEntries(keys.map((key) => [key, complete(fieldOf(key), value?.[key])]));
  }

  const jsonOf = (part) => follow(part)?.content?.["application/json"]?.schema;

  /** The operation of a route such as "GET /user". */
  return function operation(route) {
    const [method, path] = route.split(" ");
    const {
      parameters = [],
      requestBody,
      responses,
    } = paths[path]?.[method.toLowerCase()] ?? fail(`GitHub has no ${route}`);
    const known = parameters.map(follow);
    return {
      checkRequest(given, body) {
        for (const [name, text] of Object.entries(given)) {
          const { schema } = known.find((each) => each.name === name) ?? fail(`${route} takes no ${name}`);
          check(schema, follow(schema).type === "integer" ? Number(text) : text, `${route}, ${name}`);
        }
        if (body === undefined) return requestBody?.required && fail(`${route} needs a body`);
        const schema = jsonOf(requestBody) ?? fail(`${route} takes no body`);
        check(schema, body, route);
        const fields = [schema, ...(schema.oneOf ?? [])].flatMap(({ properties = {} }) => Object.keys(properties));
        for (const key of Object.keys(body)) if (!fields.includes(key)) fail(`${route} takes no ${key}`);
      },
      checkedReply(status, value) {
        const schema = jsonOf(responses[status] ?? fail(`${route} never answers ${status}`));
        const reply = schema && complete(schema, value);
        if (schema) check(schema, reply, `the reply to ${route}`);
        return reply;
      },
    };
  };
}

function fail(message) {
  throw new Error(message);
}
