import type { ForgeAddress } from "../address.ts";
import type { Access, Forge } from "../forge.ts";
import type { Tracker } from "../tracker.ts";
import { openClient } from "./client.ts";
import { issuesOn } from "./issues.ts";
import { membersOf } from "./members.ts";
import { mergingOn } from "./merge.ts";
import { mergeRequestsOn } from "./merge-requests.ts";
import { pipelinesOn } from "./pipelines.ts";
import { readReviews } from "./reviews.ts";
import { threadsOn } from "./threads.ts";

export function openGitlab(address: ForgeAddress, access: Access): { forge: Forge; tracker: Tracker } {
  const client = openClient(address, access);
  const { rest, repo } = client;
  const members = membersOf(client);
  return {
    forge: {
      ...{ repo, ...members, ...threadsOn<number>(client, members, "merge requests") },
      ...{ ...mergeRequestsOn(client), ...mergingOn(client), ...pipelinesOn(client) },
      defaultBranch: async () => (await rest.Projects.show(repo)).default_branch,
      reviews: (number) => readReviews(client, members, number),
    },
    tracker: issuesOn(client, members),
  };
}
