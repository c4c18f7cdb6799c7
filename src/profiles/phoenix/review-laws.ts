/** The laws that take judgement. Those that the syntax tree can settle are code rules. */
const LAWS = [
  "A LiveView's mount runs twice, so it does not query unconditionally; slow data loads asynchronously.",
  "A list that may pass about 100 items is a stream, not an assign.",
  "A LiveView subscribes only once it is connected.",
  "Each handle_event checks for itself that the user may do what it does.",
  "A handler has its own clause for {:error, %Ecto.Changeset{}}, so that the form shows the errors.",
  "A form that saves nothing and says nothing is fixed at its changeset errors, not worked around.",
  "A required field of an embedded form that the user cannot edit has a hidden input.",
  "Values enter a query pinned with ^ or as parameters, never as interpolated text.",
  "A has_many is preloaded by its own query, and a belongs_to by a join.",
  "Children that several parents share are made unique before cast_assoc.",
  "An Oban job that runs twice has the effect of one run.",
  "An Oban job reads its arguments by string keys.",
  "An Oban job's arguments hold ids, not structs.",
  "A process exists for state, concurrency or isolation, not to organise code.",
  "A spawned process does not inherit the locale, so the caller reads it first and passes it on.",
  "A file that is read at compile time is declared with @external_resource.",
  "A third-party API is called through one module of the project's own.",
  "A Mix task loads the configuration and starts only what it needs, not the whole application.",
  "Comments explain the code as it is; its history and ticket numbers belong in commits.",
];

/** What the reviewer should hold a change to, if it touches Elixir. */
export const reviewLaws = (paths: readonly string[]): string[] =>
  paths.some((path) => /\.(?:exs?|[hl]?eex)$/.test(path)) ? [...LAWS] : [];
