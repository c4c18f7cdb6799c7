import * as z from "zod";

export const forge = z
  .strictObject({
    kind: z.enum(["github", "gitea"], "expected github or gitea").optional(),
    url: z.url("expected a URL").optional(),
    repo: z.string().optional(),
  })
  .nullish()
  .describe("Where issues and pull requests are. Default: from the origin remote.");
