import type { Pull } from "../../core/forge.ts";
import type { IssueKey } from "../../core/issue-key.ts";
import type { Connection } from "../../forge/connect.ts";
import type { Refs } from "../../forge/remote.ts";
import { isBranchOf } from "../issue/branch-name.ts";
import { fetchRecord } from "../issue/record.ts";

export interface StoryProgress {
  branch?: string;
  usd?: number;
  tokens?: number;
  verified?: string;
  pull?: Pull;
}

/** How far an issue has come, by the forge alone. One that maverick began has a branch and no record. */
export async function readStory(connection: Connection, listed: Refs, issue: IssueKey): Promise<StoryProgress> {
  const { forge } = connection;
  const { usd, tokens, verified, branch: recorded } = (await fetchRecord(connection, listed, issue))?.facts ?? {};
  const branches = Object.keys(listed).map((ref) => ref.replace("refs/heads/", ""));
  const branch = recorded ?? branches.find((name) => isBranchOf(issue, name));
  return branch === undefined ? {} : { branch, usd, tokens, verified, pull: await forge.pullFrom(branch) };
}
