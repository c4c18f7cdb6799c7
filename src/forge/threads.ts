import type { Comment } from "../core/forge.ts";

/** The comments and labels of issues, or of pull requests. Not every service numbers the two together. */
export interface Threads<Key> {
  /** Oldest first, as Markdown. Comments by accounts that are not trusted are left out. */
  comments(key: Key): Promise<Comment[]>;
  /** Edits the last trusted comment that `isIt` picks, or posts one. `isIt` must pick `body` too. */
  putComment(key: Key, isIt: (comment: Comment) => boolean, body: string): Promise<Comment>;
  deleteComment(key: Key, id: Comment["id"]): Promise<void>;
  /** A label that does not exist yet is created. */
  addLabel(key: Key, name: string): Promise<void>;
  removeLabel(key: Key, name: string): Promise<void>;
}

/** A service's own calls on comments. */
export interface CommentStore<Key> {
  /** The trusted ones, oldest first. */
  list(key: Key): Promise<Comment[]>;
  /** Must not repeat its request. */
  post(key: Key, body: string): Promise<Comment>;
  /** False if the comment is gone. */
  edit(key: Key, id: Comment["id"], body: string): Promise<boolean>;
  remove(key: Key, id: Comment["id"]): Promise<void>;
  /** Repeats a step while the service is down. */
  again(step: () => Promise<Comment>): Promise<Comment>;
}

export type Comments<Key> = Pick<Threads<Key>, "comments" | "putComment" | "deleteComment">;

/** Each try looks first, so a comment whose reply was lost is not posted twice. */
export const commentsIn = <Key>({ list, post, edit, remove, again }: CommentStore<Key>): Comments<Key> => ({
  comments: list,
  deleteComment: remove,
  putComment: (key, isIt, body) =>
    again(async () => {
      const found = (await list(key)).findLast(isIt);
      if (found?.body.trim() === body.trim()) return found;
      return found && (await edit(key, found.id, body)) ? { ...found, body } : post(key, body);
    }),
});
