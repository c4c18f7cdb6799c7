/** A new file, all of whose lines are changed. */
export const added = (path, after) => ({
  path,
  status: "added",
  after,
  addedLines: after.split("\n").map((_, index) => index + 1),
});

export const edited = (path, before, after, addedLines) => ({ path, status: "modified", before, after, addedLines });
