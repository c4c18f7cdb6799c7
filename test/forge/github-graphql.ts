// The GitHub stand-in's merge queue. Each query runs against GitHub's published GraphQL schema.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

const MODULES = fileURLToPath(new URL("openapi/node_modules/", import.meta.url));
let schema;

/** Throws at a request that the schema does not allow. */
export function answerGraphql({ query, variables }, repositories) {
  const { buildClientSchema, graphqlSync } = createRequire(MODULES)("graphql");
  const described = () => JSON.parse(readFileSync(`${MODULES}@octokit/graphql-schema/schema.json`, "utf8"));
  schema ??= buildClientSchema(described(), { assumeValid: true });
  const pullOf = (name, number) => repositories.get(name).issues[number - 1].pull;
  const rootValue = {
    repository: ({ owner, name }) => ({
      pullRequest({ number }) {
        const [repo, id] = [`${owner}/${name}`, `${owner}/${name}#${number}`];
        // A test's chance to move the queue on.
        if (pullOf(repo, number).isQueued) repositories.get(repo).whileQueued?.();
        return { id, isInMergeQueue: pullOf(repo, number).isQueued === true };
      },
    }),
    enqueuePullRequest({ input: { pullRequestId, expectedHeadOid } }) {
      const pull = pullOf(...pullRequestId.split("#"));
      if (pull.isQueued) throw new Error("Pull request is already in the queue");
      if (pull.sha !== expectedHeadOid) throw new Error("Head sha didn't match expected head oid");
      pull.isQueued = true;
      return {};
    },
  };
  const reply = graphqlSync({ schema, source: query, variableValues: variables, rootValue });
  if (!reply.data) throw reply.errors[0];
  return reply;
}
