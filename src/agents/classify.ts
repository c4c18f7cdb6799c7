import { stripVTControlCharacters } from "node:util";
import type { AgentFailure, AgentFailureKind } from "../core/agent.ts";
import type { Clock } from "./adapter.ts";
import { resetTime } from "./reset-time.ts";

const MAX_ERROR = 2000;
const LINES_READ = 30;
/** A provider that asks for a longer wait than this has run out, and is not merely busy. */
const LONG_WAIT_MS = 5 * 60_000;

/** The first row that fits decides. Texts come before the statuses that they refine: a 429 can mean three things. */
const SIGNS: [kind: AgentFailureKind, sign: RegExp | ((status: number) => boolean)][] = [
  ["session-lost", /no (conversation|rollout|session) found|session not found|invalid session identifier/i],
  ["session-lost", /no previous sessions found/i],
  ["out-of-context", /(prompt|input) is too long|context[_ ]length[_ ]exceeded|maximum context length/i],
  [
    "out-of-context",
    /(exceed\w{0,3}|out of room in) .{0,20}context (window|limit)|context (window )?(overflow|exceeded)/i,
  ],
  ["out-of-context", /input token count .{0,20}exceeds/i],
  [
    "usage-limit",
    /(?<!not (your|a|the) )usage[_ ]limit|hit your .{0,20}limit|(hour|daily|weekly|monthly|session) (limit|quota)/i,
  ],
  ["usage-limit", /exhausted your (capacity|quota)/i],
  ["no-credit", /credit balance|insufficient[_ ](quota|credits?|funds|balance)|out of credits?|payment required/i],
  ["no-credit", /check your plan and billing|billing[_ ](error|hard limit)/i],
  ["no-credit", (status) => status === 402],
  [
    "login",
    /(invalid|incorrect|missing|no)[_ ](x-)?api[-_ ]?key|api[_ ]key (is )?(not valid|invalid|missing|expired)/i,
  ],
  ["login", /not (logged|signed) in|please (run \S{0,20} ?\/?|re-?)?(log ?in|sign in)|login (required|expired)/i],
  ["login", /authentication[_ ](error|failed|required)|unauthenticated|\bunauthorized\b|set an auth method/i],
  ["login", /token (has |was )?(expired|revoked)|missing environment variable/i],
  ["login", (status) => status === 401 || status === 403],
  ["outage", (status) => status === 408 || status === 429 || status >= 500],
  ["outage", /rate[-_ ]?limit(ed|s|_?error|_exceeded)?\b|too many requests|resource[_ ]exhausted|quota exceeded/i],
  ["outage", /temporarily (limiting|unavailable)/i],
  [
    "outage",
    /\boverloaded|at capacity|high demand|service unavailable|bad gateway|gateway time-?out|internal server error/i,
  ],
  ["outage", /\bE(CONN(RESET|REFUSED|ABORTED)|TIMEDOUT|NOTFOUND|AI_AGAIN|NETUNREACH|HOSTUNREACH)\b/],
  ["outage", /connection (error|reset|refused|dropped|closed|failed|lost|timed out)|socket hang up|fetch failed/i],
  [
    "outage",
    /network (error|is unreachable)|(unable|cannot|could not) (to )?(connect to|resolve host)|request timed out/i,
  ],
  ["outage", /stream (disconnected|ended before)|waiting for network|^(\[API Error: )?terminated\]?$/m],
  ["misconfigured", /(unknown|unrecognized|unexpected) (option|argument)|error loading config|invalid config/i],
  [
    "misconfigured",
    /\bmodel\b.{0,80}(not found|does not exist|not supported)|(unknown|invalid) model|model_?not_?found/i,
  ],
  ["misconfigured", /issue with the selected model|cannot be used with/i],
];

/** A number counts as a status only where the words around it say so. */
const STATUSES = [
  /(?:\bHTTP(?:\/[\d.]{1,3}| ?error)?|\bstatus(?:[_ ]?code)?|\bapi ?error|\berror code|"code")["':= (]{1,4}([45]\d\d)\b(?![.:]\d)/i,
  /(?:^|\berror:? |\()([45]\d\d)(?:$|\)$|:? [{(]| status code| forbidden)/im,
];

/** Frames, quoted source and carets, from Node, Python, Go, Rust and the JVM. */
const TRACE = /^\s+(at |File "|\d+: |\S+:\d+( |$)|\^)|^\S+:\d+$/;

/** Names the failure that an error's text and HTTP status describe. Never give it the text of a reply. */
export function classify(
  text: string,
  clock: Clock,
  known: { status?: number | null; kind?: AgentFailureKind; otherwise?: AgentFailureKind } = {},
): AgentFailure {
  const error = withoutTraces(text);
  const status = known.status ?? Number(STATUSES.map((pattern) => pattern.exec(error)?.[1]).find(Boolean));
  const fits = ([, sign]: (typeof SIGNS)[number]) => (sign instanceof RegExp ? sign.test(error) : sign(status));
  const kind = known.kind ?? SIGNS.find(fits)?.[0] ?? known.otherwise ?? "crash";
  return withReset({ kind, error: error.slice(-MAX_ERROR) }, resetTime(error, clock), clock);
}

/** Adds the time to come back, to a failure that waiting can mend. */
export function withReset(failure: AgentFailure, retryAt: number | undefined, { now }: Clock): AgentFailure {
  if (retryAt === undefined || (failure.kind !== "outage" && failure.kind !== "usage-limit")) return failure;
  return { ...failure, kind: retryAt - now > LONG_WAIT_MS ? "usage-limit" : failure.kind, retryAt };
}

function withoutTraces(text: string): string {
  const lines = stripVTControlCharacters(text).split(/\r?\n/);
  const isSource = (index: number) =>
    /^\s*\^+\s*$/.test(lines[index + 1] ?? "") ||
    (/^\s+File "/.test(lines[index - 1] ?? "") && /^\s/.test(lines[index] ?? ""));
  const said = lines.filter((line, index) => line.trim() && !TRACE.test(line) && !isSource(index));
  return said.slice(-LINES_READ).join("\n").trim();
}
