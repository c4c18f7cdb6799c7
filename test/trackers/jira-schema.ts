import { deepStrictEqual } from "node:assert";
import { SCHEMAS } from "./linear-schema.ts";

const CLOUD = `${SCHEMAS}jira.js/dist/cloud`;
const plain = (value) => JSON.parse(JSON.stringify(value ?? {}));

/**
 * An operation of Jira's OpenAPI description, as jira.js 6 has generated it: its route, its parameters, its body and
 * its reply. pawl itself uses jira.js 5, which shares no code with that.
 */
export async function loadOperation(group, name) {
  const build = (await import(`${CLOUD}/api/${group}.js`))[name];
  const [schema] = Object.values(await import(`${CLOUD}/parameters/${name}.js`));
  const typed = ([key, text]) => {
    const type = schema.shape[key]?.unwrap?.().type;
    return [
      key,
      type === "array" ? text.split(",") : type === "number" || type === "boolean" ? JSON.parse(text) : text,
    ];
  };

  /** Throws unless the description makes the very same request of these parameters. Gives a judge of the reply. */
  return async function checkRequest({ method, path, pathParameters, query, body }) {
    const searchParams = Object.fromEntries([...query].map(typed));
    const given = { ...pathParameters, ...searchParams, ...(name === "updateComment" ? { body } : body) };
    const made = await build({ sendRequest: (config) => config }, schema.strict().parse(given));
    deepStrictEqual(
      [method, path, searchParams, plain(body)],
      [made.method, made.url, plain(made.searchParams), plain(made.body)],
    );
    return (reply) => (made.schema ? made.schema.parse(reply) : deepStrictEqual(reply, undefined));
  };
}
