import * as z from "zod";
import { MERGE_METHODS } from "../core/forge.ts";
import { atLeast, timeLimit } from "./values.ts";

const REPO = "expected owner/name";

export const forge = z
  .strictObject({
    kind: z.enum(["github", "gitlab", "gitea"], "expected github, gitlab or gitea").optional(),
    url: z
      .url({ protocol: /^https?$/, error: "expected a URL that starts with https:// or http://" })
      .optional()
      .describe("GitHub's API, or the root of a GitLab or Gitea server."),
    repo: z
      .string(REPO)
      .regex(/^[\w.-]+(\/[\w.-]+)+$/, REPO)
      .optional(),
    account: z
      .string("expected a login")
      .optional()
      .describe(
        "The login of a GitHub App's token, which cannot look itself up. Default: $PAWL_ACCOUNT, else github-actions[bot].",
      ),
    merge: z
      .enum(MERGE_METHODS, "expected merge, squash or rebase")
      .optional()
      .describe("How `epic --merge` merges. Default: the first of merge, squash and rebase that the rules allow."),
    lease: timeLimit.optional().describe("How long a claim outlives its last heartbeat. Default: 10m."),
    poll: timeLimit.optional().describe("The pause between two looks at the forge. Default: 15s."),
    pace: atLeast(20)
      .optional()
      .describe("Writes an hour that a fleet keeps to. Default: 350 on github.com, else any."),
    ci: timeLimit.optional().describe("How long one run waits for CI on a commit. Default: 60m."),
  })
  .nullish()
  .describe("Where issues and pull requests are. Default: from the origin remote.");

export type ForgeSettings = NonNullable<z.output<typeof forge>>;
