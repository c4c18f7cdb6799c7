import { delimiter } from "node:path";
import { formatMarker, readMarker } from "../../src/forge/markers.ts";
import { scratch, writeFiles } from "../support/scratch.ts";

/** The end of a story wakes the epic, so most tests need no poll. */
export const NO_POLL = { settings: { forge: { poll: "10m" } } };

/** A story's work is one file, named for its issue. */
export const writeStory = 'echo "$PAWL_ISSUE works" > "story-$PAWL_ISSUE.txt"';

export const breaks = (story) => `${writeStory}\n[ "$PAWL_ISSUE" != ${story} ] || echo BROKEN > story-${story}.txt`;

export const needs = (...deps) => `Depends on ${deps.map((dep) => `#${dep}`).join(" and ")}.`;

/** In a new repository, the stories are #1 and up in the order given, and the epic follows them. */
export async function newEpic(hub, bodies, text = bodies.map((_, index) => `- [ ] #${index + 1}`).join("\n")) {
  for (const [index, body] of bodies.entries()) await hub.newIssue(`Story ${index + 1}`, body);
  return hub.newIssue("The epic", text);
}

export const markerOn = async (hub, issue, kind) => readMarker(await hub.comments(issue), kind, issue);

export const postMarker = (hub, issue, kind, payload, as) => hub.say(issue, formatMarker(kind, payload), as);

export const labelsOn = (hub, ...issues) => Promise.all(issues.map(async (issue) => (await hub.issue(issue)).labels));

/** The first line of each comment, which tells its kind. */
export const commentsOn = async (hub, issue) => (await hub.comments(issue)).map(({ body }) => body.split("\n")[0]);

export const pullOf = async (hub, story) => (await hub.pulls()).find(({ title }) => title === `Story ${story}`);

/** The stories whose work is on the default branch. */
export const mergedOn = (hub) => (hub.git("ls-tree", "--name-only", "main").match(/(?<=story-)\d+/g) ?? []).map(Number);

/** For `until`, which would otherwise start git many times a second. */
export const hasMerged = (hub, count) =>
  hub.writes.filter((write) => write.endsWith("/merge")).length >= count && mergedOn(hub).length >= count;

/** The stories that have a worktree in this clone. */
export const worktreesOf = (clone) =>
  (clone.git("worktree", "list", "--porcelain").match(/(?<=^worktree .*story-)\d+$/gm) ?? []).map(Number).sort();

/** Gives a function that lists the git processes which pawl has started in this clone, without git's own children. */
export function watchGit(clone) {
  const bin = scratch();
  writeFiles(bin, { git: `#!/bin/sh\necho "$*" >> "$BOX/git"\nPATH='${clone.env.PATH}' exec git "$@"\n` });
  clone.env.PATH = [bin, clone.env.PATH].join(delimiter);
  return () => clone.fromBox("git").trim().split("\n");
}
