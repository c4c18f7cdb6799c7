import type { RouteRow } from "../routes/route-types.ts";

type Specialist = Pick<RouteRow, "name" | "tags" | "keywords" | "brief" | "checklist">;

/** The built-in routes, in order of priority. The names are those that projects use in `.claude/agents/`. */
export const SPECIALISTS: readonly Specialist[] = [
  {
    name: "security-analyzer",
    tags: ["security"],
    keywords: [
      ...["auth", "login", "log in", "password", "token", "permission", "oauth"],
      ...["authenticate", "authentication", "authorize", "authorization", "authorise", "authorisation"],
    ],
    brief:
      "This task touches security. Assume that every parameter, event and id comes from someone hostile. Decide " +
      "access on the server, next to the data, and refuse unless a rule allows it. Scope each query to the current " +
      "user. Hash passwords with the library the project already has, compare secrets in constant time, give tokens " +
      "an expiry, and keep all of them out of logs with `redact: true`.",
    checklist: [
      "Every handle_event and controller action checks that this user may act on this record.",
      "A test shows that an anonymous user, and a user who does not own the record, are refused.",
      "No outside input reaches String.to_atom, raw, SQL text, a file path or a redirect.",
      "No secret is in the source, a log line or an error message.",
    ],
  },
  {
    name: "ecto-schema-designer",
    tags: ["ecto"],
    keywords: ["schema", "migration", "migrate", "field", "changeset", "ecto"],
    brief:
      "This task shapes data. Let the database hold the invariants (null, unique, foreign key and check " +
      "constraints), and mirror each in the changeset so that it comes back as an error and not an exception. Cast " +
      "only what a caller may set. Keep money in :decimal or whole cents. Write a new migration; never edit one " +
      "that has already run elsewhere.",
    checklist: [
      "The migration can be rolled back, and is safe on a table that has rows and is in use by the previous release.",
      "Each foreign key has an index and a deliberate on_delete.",
      "Values enter queries pinned with ^, never by interpolation.",
      "Factories and fixtures supply every required field.",
    ],
  },
  {
    name: "oban-specialist",
    tags: ["oban"],
    keywords: ["worker", "job", "queue", "enqueue", "oban"],
    brief:
      "This task is about background jobs. A job can run twice, late, or after its record is gone, and must be " +
      "right each time. Its arguments pass through JSON, so store ids and load the records in perform/1. Return " +
      "{:error, reason} for what a retry can mend and {:cancel, reason} for what it cannot. Insert the job in the " +
      "same transaction as the change that calls for it.",
    checklist: [
      "Running the job a second time does no further harm.",
      "perform/1 matches its arguments by string keys.",
      "The arguments hold ids and plain values, and no structs.",
      "The queue is in the Oban configuration, and a test performs the job.",
    ],
  },
  {
    name: "otp-advisor",
    tags: ["otp"],
    keywords: ["genserver", "supervisor", "supervise", "supervision", "process"],
    brief:
      "This task may need a process. Add one only for state that outlives a call, for concurrency or to contain " +
      "failure; otherwise write functions. Keep init/1 quick and move slow work to handle_continue/2. One server " +
      "handles one message at a time, so keep it off paths that every request takes.",
    checklist: [
      "Every long-lived process is in a supervision tree, with a restart strategy that suits it.",
      "The process recovers its state after a restart.",
      "Tests start it with start_supervised!/1 and wait on messages, not on sleeps.",
    ],
  },
  {
    name: "liveview-architect",
    tags: ["liveview"],
    keywords: ["liveview", "live view", "component", "mount"],
    brief:
      "This task builds a live page. mount/3 runs twice, first without a socket, so keep it cheap and load slow " +
      "data with assign_async. Whatever is assigned stays in memory for each visitor. Keep business rules in the " +
      "contexts, state that belongs in the URL in handle_params/3, and use a function component unless it needs " +
      "state of its own.",
    checklist: [
      "Subscriptions and timers start only when connected?(socket) is true.",
      "A list that can grow long is a stream.",
      "Each handle_event that changes data authorizes it, and shows changeset errors.",
      "A LiveViewTest opens the page and drives the new interaction.",
    ],
  },
  {
    name: "testing-reviewer",
    tags: ["test"],
    keywords: ["test", "assert", "assertion", "mock"],
    brief:
      "This task is about tests. Test what a caller can observe, through the public functions, with the project's " +
      "own cases and fixtures. Cover the refusals as well as the happy path. Mock only at the edge of the system, " +
      "behind a behaviour. Use async: true unless the test shares global state.",
    checklist: [
      "Each new test fails if the behaviour that it names is broken.",
      "No test depends on a sleep, the clock or the order of other tests.",
    ],
  },
];
