import * as z from "zod";
import { labelOf } from "../core/epic/label-epic.ts";
import { PawlError } from "../core/errors.ts";
import type { Comment } from "../core/forge.ts";
import type { IssueKey } from "../core/issue-key.ts";
import type { Git } from "../workspace/git.ts";
import { readMessage, writeCommit, writeTree } from "../workspace/objects.ts";
import type { Remote } from "./remote.ts";
import type { Tracker } from "./tracker.ts";

const BODIES = z.array(z.object({ id: z.number(), author: z.string(), body: z.string() }));

const refOf = (epic: IssueKey) => `refs/pawl/epics/${epic}`;

/**
 * Makes the epic of a label look like an issue, so that it runs as any other does. Its markers, which would be
 * comments, are the message of a commit on a ref at origin.
 */
export function withLabelEpics(tracker: Tracker, remote: Remote, git: Git): Tracker {
  async function read(ref: string): Promise<{ commit: string | null; comments: Comment[] }> {
    const commit = (await remote.fetch(ref))[ref];
    if (!commit) return { commit: null, comments: [] };
    const message = await readMessage(git, commit);
    try {
      return { commit, comments: BODIES.parse(JSON.parse(message)) };
    } catch {
      const fix = `To start again: git push origin --delete ${ref}`;
      throw new PawlError("usage", `${ref} on origin is not an epic that pawl can read.`, fix);
    }
  }

  /** Compare-and-set, again and again while other instances get in first. */
  async function change(ref: string, edit: (comments: Comment[]) => Comment[]): Promise<void> {
    for (let last = await read(ref); ; ) {
      const to = await writeCommit(git, await writeTree(git, {}), [], JSON.stringify(edit(last.comments)));
      const [why] = Object.values(await remote.push([{ ref, from: last.commit, to }]));
      if (why === undefined) return;
      const now = await read(ref);
      if (now.commit === last.commit) {
        throw new PawlError("waiting", `origin refuses ${ref}: ${why}`, "Let this account push to refs/pawl/*.");
      }
      last = now;
    }
  }

  const isIssue = (key: IssueKey) => labelOf(key) === undefined;
  return {
    ...tracker,
    async issue(key) {
      if (isIssue(key)) return tracker.issue(key);
      const title = `The issues labelled ${labelOf(key)}`;
      return { key, title, body: "", author: "", isOpen: true, isPull: false, labels: [], url: "" };
    },
    closeIssue: async (key) => (isIssue(key) ? tracker.closeIssue(key) : undefined),
    comments: async (key) => (isIssue(key) ? tracker.comments(key) : (await read(refOf(key))).comments),
    async putComment(key, isIt, body) {
      if (isIssue(key)) return tracker.putComment(key, isIt, body);
      const comment = { id: 0, author: "pawl", body };
      await change(refOf(key), (comments) => {
        comment.id = Math.max(0, ...comments.map(({ id }) => Number(id))) + 1;
        return [...comments.filter((each) => !isIt(each)), comment];
      });
      return comment;
    },
    deleteComment: (key, id) =>
      isIssue(key) ? tracker.deleteComment(key, id) : change(refOf(key), (all) => all.filter((each) => each.id !== id)),
  };
}
