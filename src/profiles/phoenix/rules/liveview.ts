import {
  all,
  any,
  atom,
  call,
  callOn,
  containing,
  definition,
  type ElixirRule,
  identifier,
  inModuleWith,
  literalText,
  not,
  operator,
  option,
  REPO,
  within,
} from "./matchers.ts";

const RAW = "(?:Phoenix\\.HTML\\.)?raw";
const cleaned = { regex: "(?i)saniti[sz]|scrub|(?:^|[^a-z])(?:escape|safe|trusted)" };
/** A variable or an assign, or a field of one. What a function returns may have been made safe. */
const plainData = all({ regex: "^@?[a-z_]\\w*(?:\\.\\w+|\\[[^\\]]*\\])*$" }, not(cleaned, { kind: "nil" }));
const notPhoenixRaw = any(all(call("raw"), inModuleWith(definition("raw"))), within(call("spec|callback|type")));
const rawData = callOn(RAW, plainData);

const assignNew = (keys: string) => call("(?:Phoenix\\.\\w+\\.)?assign_new", atom(keys));
const inMount = within(definition("mount"));
const branch = any(call("if|case|with|cond|unless"), operator("&&|and"));
const guarded = within(all(branch, containing(call("(?:\\w+\\.)*connected\\?"))));
const inLiveView = inModuleWith(call("use", any(atom("live_view"), { regex: "^Phoenix\\.LiveView$" })));

export const LIVEVIEW_RULES: ElixirRule[] = [
  {
    id: "no-raw-html",
    mentions: ["raw"],
    severity: "error",
    message:
      "raw/1 puts this value in the page unescaped. Let the template escape it, or sanitize it in the same call.",
    rule: all(rawData, not(notPhoenixRaw)),
  },
  {
    id: "possible-raw-html",
    mentions: ["raw"],
    severity: "warning",
    message: "raw/1 turns escaping off. Can a user influence this text?",
    rule: all(callOn(RAW, not(literalText, cleaned, plainData)), not(notPhoenixRaw)),
  },
  {
    id: "no-stale-assign-new",
    mentions: ["assign_new"],
    severity: "error",
    message: "assign_new keeps an earlier value, and this one must be fresh on each mount. Use assign.",
    // In an on_mount hook this is how phx.gen.auth shares the user with the first render.
    rule: any(
      assignNew("locale|timezone"),
      all(assignNew("current_user|current_org"), not(inModuleWith(definition("on_mount")))),
    ),
  },
  {
    id: "subscribe-before-connected",
    mentions: ["mount", "subscribe"],
    severity: "warning",
    message: "mount also runs for the first, static render. Subscribe only if connected?(socket).",
    rule: all(call("(?:\\w+\\.)*subscribe\\w*"), inMount, not(guarded)),
  },
  {
    id: "query-in-mount",
    mentions: ["mount", "Repo."],
    severity: "warning",
    message: "mount runs twice, and so does this query. Consider assign_async.",
    rule: all(call(`${REPO}\\.\\w+[!?]?`), inMount, not(guarded, within({ kind: "anonymous_function" }))),
  },
  {
    id: "list-without-stream",
    mentions: [":live_view|Phoenix.LiveView", "assign", "Repo.all|list_"],
    severity: "warning",
    message: "This list stays in memory for each visitor. If it can grow long, use a stream.",
    rule: all(
      call(`${REPO}\\.all|(?:\\w+\\.)*list_\\w+`),
      { inside: any(option("\\w+"), { kind: "arguments" }) },
      within(call("assign")),
      inLiveView,
    ),
  },
  {
    id: "event-without-authorization",
    mentions: ["handle_event", "Repo.|.create_|.update_|.delete_|.remove_|.archive_"],
    severity: "warning",
    message: "This event changes data with no sign of a check on who sent it. A client can send any event.",
    rule: all(
      call(`${REPO}\\.(?:insert|update|delete)\\w*!?|(?:[A-Z]\\w*\\.)+(?:create|update|delete|remove|archive)_\\w+!?`),
      not({ regex: "^(?:Map|List|Keyword)\\." }),
      within(
        all(
          definition("handle_event"),
          not(
            containing(identifier("\\w*(?:authori[sz]|permit|allowed|policy)\\w*[?!]?|can\\w*\\?|current_\\w+|scope")),
          ),
        ),
      ),
    ),
  },
];
