import { expect, test } from "vitest";
import { reviewsIn } from "../../../src/forge/gitlab/reviews.ts";

const plain = (body, more) => ({ body, type: null, ...more });
const thread = (body, more) => ({ body, type: "DiscussionNote", ...more });
const onLine = (body, more) => ({ body, type: "DiffNote", position: { new_path: "a", old_line: 3 }, ...more });
const system = (body, more) => ({ body, system: true, ...more });
const [CHANGES, APPROVED] = ["requested changes", "approved this merge request"];
const LATER = { minute: 30 };

/** Each review as its id, which is a note's place in the list, its verdict and its words. */
function read(notes) {
  const whole = notes.map(({ by = "ann", minute = 0, ...note }, index) => ({
    ...{ id: index + 1, author: { username: by }, created_at: new Date(minute * 60_000).toISOString() },
    ...note,
  }));
  // GitLab lists them by thread, and not by time.
  return reviewsIn(whole.reverse()).map(({ id, verdict, body, notes }) =>
    [id, verdict, body, ...notes.map((note) => `${note.path}:${note.line} ${note.body}`)].filter(Boolean).join(" "),
  );
}

test.each([
  ["a plain comment is no review", [plain("Nice"), system("added 1 commit")], []],
  ["each note in a thread is one", [thread("Why?"), onLine("Typo")], ["1 comment Why?", "2 comment a:3 Typo"]],
  ["resolved and internal notes are none", [onLine("A", { resolved: true }), thread("B", { internal: true })], []],
  ["a request has what was sent with it", [onLine("A"), system(CHANGES), plain("B")], ["2 changes B a:3 A"]],
  [
    "a request takes earlier plain comments, and leaves a thread that may have had its repair",
    [plain("A"), onLine("B"), system(CHANGES, LATER)],
    ["2 comment a:3 B", "3 changes A"],
  ],
  [
    "a second request does not repeat the first",
    [plain("A"), system(CHANGES), plain("B", LATER), system(CHANGES, LATER)],
    ["2 changes A", "4 changes B"],
  ],
  [
    "a request takes nothing of another's, or of pawl's",
    [plain("A", { by: "bob" }), plain("<!-- pawl:summary -->"), system(CHANGES)],
    ["3 changes"],
  ],
  ["a verdict cannot be typed", [plain(APPROVED), plain(CHANGES)], []],
  [
    "an approval stands until its author revokes it",
    [system(APPROVED), system(APPROVED, { by: "bob" }), system(`un${APPROVED}`)],
    ["2 approved"],
  ],
])("%s", (_, notes, reviews) => expect(read(notes)).toEqual(reviews));
