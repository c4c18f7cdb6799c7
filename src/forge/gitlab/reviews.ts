// GitLab's API has no review as one thing. It has threads, and a note of its own for each verdict.
import type { Review } from "../../core/forge.ts";
import { type Client, LONG_PAGES } from "./client.ts";
import type { Members } from "./members.ts";
import { fromGitlab } from "./quick-actions.ts";

/** What pawl reads of a note. One that is in no thread has no `type`. */
export interface ReviewNote {
  id: number;
  type: string | null;
  body: string;
  author: { username: string };
  created_at: string;
  system: boolean;
  internal?: boolean;
  resolved?: boolean;
  position?: { head_sha: string; new_path: string; new_line?: number | null; old_line?: number | null } | null;
}

/** The notes of a review are all published when it is submitted, one after another. */
const SUBMISSION_MS = 60_000;
/** pawl may share its account with a person. */
const BY_PAWL = /^<!-- (pawl|maverick)|^```maverick-/m;

export async function readReviews({ rest, repo }: Client, { trusts }: Members, number: number): Promise<Review[]> {
  const threads = await rest.MergeRequestDiscussions.all(repo, number, LONG_PAGES);
  const trusted: ReviewNote[] = [];
  for (const note of threads.flatMap(({ notes = [] }) => notes) as ReviewNote[]) {
    if (await trusts(note.author.username)) trusted.push(note);
  }
  return reviewsIn(trusted);
}

/**
 * Each note in an open thread is a review, so that it keeps its id however the thread goes on.
 * A request for changes takes in the notes that were submitted with it, and its author's earlier plain comments.
 */
export function reviewsIn(notes: ReviewNote[]): Review[] {
  const inOrder = notes.toSorted((one, other) => one.id - other.id);
  const isWords = (note: ReviewNote) => !note.system && !note.internal && !note.resolved && !BY_PAWL.test(note.body);
  const untaken = new Set(inOrder.filter(isWords));
  const saying = (words: string) => inOrder.filter(({ system, body }) => system && body === words);

  const requests = saying("requested changes").map((request) => {
    const belongs = (note: ReviewNote) =>
      Math.abs(Date.parse(note.created_at) - Date.parse(request.created_at)) <= SUBMISSION_MS ||
      (!note.type && note.id < request.id);
    const parts = [...untaken].filter((note) => isSameAuthor(note, request) && belongs(note));
    for (const part of parts) untaken.delete(part);
    return toReview(request, "changes", parts);
  });
  const remarks = [...untaken].filter(({ type }) => type).map((note) => toReview(note, "comment", [note]));
  const revoked = saying("unapproved this merge request");
  const approvals = saying("approved this merge request")
    .filter((approval) => !revoked.some((note) => note.id > approval.id && isSameAuthor(note, approval)))
    .map((approval) => toReview(approval, "approved", []));
  return [...requests, ...remarks, ...approvals].sort((one, other) => one.id - other.id);
}

const isSameAuthor = (one: ReviewNote, other: ReviewNote) => one.author.username === other.author.username;

const toReview = ({ id, author }: ReviewNote, verdict: Review["verdict"], parts: ReviewNote[]): Review => ({
  id,
  author: author.username,
  verdict,
  commit: parts.findLast(({ position }) => position)?.position?.head_sha ?? "",
  body: parts.flatMap(({ position, body }) => (position ? [] : fromGitlab(body))).join("\n\n"),
  notes: parts.flatMap(({ position: at, body }) =>
    at ? { path: at.new_path, line: at.new_line ?? at.old_line ?? undefined, body: fromGitlab(body) } : [],
  ),
});
