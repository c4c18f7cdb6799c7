import { expect } from "vitest";
import { checklist, say } from "../support/project.ts";

export const BRANCH = "feat/1-add-the-export";

export const planOf = (...titles) => say(`# Plan: Demo\n\n${checklist(...titles)}`);

/** What each comment on the issue is: "design", "plan", "question", "claim", or its text if a person wrote it. */
export const kindsOn = async (hub) =>
  (await hub.comments(1)).map(({ body }) => /^<!-- (?:pawl:|maverick )(\w+)/.exec(body)?.[1] ?? body);

export const commentOn = async (hub, kind) =>
  (await hub.comments(1)).findLast(({ body }) => body.startsWith(`<!-- pawl:${kind}`));

/** The subjects of the commits that the branch adds at the forge, oldest first. */
export const commitsOn = (hub, branch = BRANCH) =>
  hub.git("log", "--reverse", "--format=%s", `main..${branch}`).split("\n").filter(Boolean);

/** A repository whose issue #1 is planned as the tasks "One" and "Two". `machine` makes a fresh clone of it. */
export async function withIssue(newHub, { title = "Add the export", body = "Please.", by, ...repository } = {}) {
  const hub = await newHub(repository);
  await hub.newIssue(title, body, by);
  function machine(agent) {
    const clone = hub.clone({ agent: { plan: planOf("One", "Two"), ...agent } });
    return { ...clone, issue: (...flags) => clone.pawl("issue", "1", ...flags) };
  }
  return { hub, machine };
}

export const exited = (code, output = "") => ({ code, output: expect.stringContaining(output) });
