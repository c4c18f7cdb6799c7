import * as z from "zod";

const PROJECT = "expected the start of an issue's key, such as ENG";

export const tracker = z
  .strictObject({
    kind: z.enum(["linear", "jira"], "expected linear or jira"),
    url: z
      .url({ protocol: /^https?$/, error: "expected a URL that starts with https:// or http://" })
      .optional()
      .describe("The root of a Jira Cloud site. For Linear, another address of its GraphQL API."),
    project: z
      .string(PROJECT)
      .regex(/^[A-Z\d_]+$/, PROJECT)
      .optional()
      .describe("The Linear team or Jira project that `epic --label` looks in, by its key. Default: all."),
    done: z
      .string("expected the name of a status")
      .optional()
      .describe("The status of an issue whose pull request is merged. Default: the first that means done."),
    maintainers: z
      .array(z.string("expected an email address or an account's id"), "expected a list")
      .optional()
      .describe("The only people whose words reach the agents, by email address or account id."),
  })
  .refine(
    ({ kind, url }) => kind !== "jira" || url !== undefined,
    "Jira needs a url, such as https://acme.atlassian.net",
  )
  .nullish()
  .describe("Where the issues are. Default: on the forge.");

export type TrackerSettings = NonNullable<z.output<typeof tracker>>;
