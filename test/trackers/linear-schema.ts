import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

export const SCHEMAS = fileURLToPath(new URL("schemas/node_modules/", import.meta.url));
const SDK = fileURLToPath(new URL("../../node_modules/@linear/sdk/dist/", import.meta.url));

/**
 * Linear's GraphQL schema. Its SDK ships it as generated TypeScript, with each type, field, argument and enum, and
 * with what may be null. This reads that back.
 */
export function loadLinearSchema() {
  const graphql = createRequire(SCHEMAS)("graphql");
  const file = readdirSync(SDK).find((name) => /^index-.*\.d\.mts$/.test(name));
  const text = readFileSync(SDK + file, "utf8");
  const bodies = (pattern) => new Map([...text.matchAll(pattern)].map(([, name, body]) => [name, body]));
  const objects = bodies(/^type (\w+) = (?:\w+ & )*\{\n(.*?)^\};/gms);
  const enums = bodies(/^declare enum (\w+) \{\n(.*?)^\}/gms);
  const made = new Map(graphql.specifiedScalarTypes.map((type) => [type.name, type]));

  const fieldsOf = (name, describe) =>
    Object.fromEntries(
      [...(objects.get(name) ?? "").matchAll(/^ {2}([a-z]\w*)(\??): (.*);$/gm)].map(([, field, optional, type]) => [
        field,
        describe(optional && !type.includes("Maybe<") ? `Maybe<${type}>` : type, field),
      ]),
    );
  const inputsOf = (name) => fieldsOf(name, (type) => ({ type: typeOf(type, true) }));

  function typeOf(written, isInput) {
    const [, wrapper, inner] = /^(\w+)<(.*)>$/.exec(written) ?? [];
    if (wrapper?.endsWith("Maybe")) return graphql.getNullableType(typeOf(inner, isInput));
    const name = written.replace(/^Scalars\["(\w+)"\]$/, "$1");
    return new graphql.GraphQLNonNull(wrapper ? new graphql.GraphQLList(typeOf(inner, isInput)) : named(name, isInput));
  }

  function named(name, isInput) {
    if (!made.has(name)) made.set(name, make(name, isInput));
    return made.get(name);
  }

  function make(name, isInput) {
    if (enums.has(name)) {
      const values = [...enums.get(name).matchAll(/ = "(\w+)"/g)].map(([, value]) => [value, {}]);
      return new graphql.GraphQLEnumType({ name, values: Object.fromEntries(values) });
    }
    if (!objects.has(name)) return new graphql.GraphQLScalarType({ name });
    if (isInput) return new graphql.GraphQLInputObjectType({ name, fields: () => inputsOf(name) });
    const argsOf = (field) => inputsOf(`${name}${field[0].toUpperCase()}${field.slice(1)}Args`);
    const fields = () => fieldsOf(name, (type, field) => ({ type: typeOf(type), args: argsOf(field) }));
    return new graphql.GraphQLObjectType({ name, fields });
  }

  const schema = new graphql.GraphQLSchema({ query: named("Query"), mutation: named("Mutation"), assumeValid: true });
  return (source, variableValues, rootValue) => graphql.graphqlSync({ schema, source, variableValues, rootValue });
}
