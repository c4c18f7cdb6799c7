/** Something that happened to the repository, which a person should know of whatever the verdict. */
export interface Caveat {
  /** `hidden` is told as it happens, and by the commit. `proposal` holds until the edit to the plan is accepted. */
  kind: "git" | "ignored" | "hidden" | "outside" | "proposal";
  /** A sentence or two, with the command that undoes it where there is one. */
  text: string;
}

/** A path of finished work that the commits lack. */
export interface LeftOut {
  path: string;
  /** A clause, to follow the path. */
  why: string;
}

/** A short list for a sentence. */
export const listOf = (items: string[], most = 8): string =>
  items.length > most ? `${items.slice(0, most).join(", ")} and ${items.length - most} more` : items.join(", ");
