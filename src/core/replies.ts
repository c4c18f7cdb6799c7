const SIGNALS = ["DONE", "BLOCKED", "NEEDS", "UNCHANGED", "RED"] as const;
const SEVERITIES = ["BLOCKER", "WARNING", "SUGGESTION"] as const;
const MAX_TEXT = 2000;

export interface Signal {
  kind: (typeof SIGNALS)[number];
  text: string;
}

export interface Finding {
  severity: (typeof SEVERITIES)[number];
  location: string;
  problem: string;
  fix: string;
}

/** The signal on a reply's last non-blank line. Models like to wrap that line in bold or backticks. */
export function readSignal(reply: string): Signal | undefined {
  const text = reply.trimEnd();
  const line = text.slice(text.lastIndexOf("\n") + 1).trim();
  const match = /^([*`]*)PAWL: *([A-Z]+)\b[*`]?\*?:?(.*)$/.exec(line.slice(0, MAX_TEXT));
  const kind = SIGNALS.find((signal) => signal === match?.[2]);
  if (!match || !kind) return undefined;
  const [, wrapper = "", , rest = ""] = match;
  return { kind, text: (wrapper && rest.endsWith(wrapper) ? rest.slice(0, -wrapper.length) : rest).trim() };
}

/** The findings of a review, as bare or fenced JSON. One malformed finding voids the reply: it may be the blocker. */
export function readFindings(reply: string): Finding[] | undefined {
  const fenced = reply.split(/^ *```.*\r?$/m).filter((_, index) => index % 2 === 1);
  const embedded = reply.slice(reply.indexOf("{"), reply.lastIndexOf("}") + 1);
  const list = [embedded, ...fenced.reverse()].map(findingsIn).find(Array.isArray);
  const findings = list?.map(toFinding);
  return findings?.every((finding) => finding !== undefined) ? findings : undefined;
}

export const blockersOf = (findings: readonly Finding[]): Finding[] =>
  findings.filter(({ severity }) => severity === "BLOCKER");

export const describeFindings = (findings: readonly Finding[]): string =>
  findings
    .map(({ location, problem, fix }) => `${location && `${location}: `}${problem}${fix && ` Fix: ${fix}`}`)
    .join("\n");

function findingsIn(json: string): unknown {
  try {
    return JSON.parse(json).findings;
  } catch {
    return undefined;
  }
}

function toFinding(value: unknown): Finding | undefined {
  const fields: Record<string, unknown> = Object(value);
  const text = (key: string) => (typeof fields[key] === "string" ? fields[key].slice(0, MAX_TEXT) : "");
  const severity = SEVERITIES.find((name) => name === text("severity").toUpperCase());
  return severity && { severity, location: text("location"), problem: text("problem"), fix: text("fix") };
}
