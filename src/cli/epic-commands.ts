import type { EpicStatus } from "../core/epic/status.ts";
import { type IssueKey, nameOf } from "../core/issue-key.ts";
import { shellWord } from "../core/run/retry-strategy.ts";
import type { Flags } from "../fleet/protocol.ts";

/** The other flags are decisions, which are taken once. */
const REPEATED_FLAGS = [
  "agent",
  "jobs",
  "tries",
  "yes",
  "merge",
  "sandbox",
  "maxRetries",
  "maxBlockers",
  "maxCycles",
] as const;

/** The command that goes on with the epic on the same terms. */
export function epicCommand(epic: IssueKey, temporal: string | undefined, flags: Flags = {}): string {
  const typed = REPEATED_FLAGS.flatMap((name) => {
    const [flag, value] = [`--${name.replace(/[A-Z]/, "-$&").toLowerCase()}`, flags[name] ?? false];
    return typeof value === "boolean" ? (value ? flag : []) : [flag, shellWord(String(value))];
  });
  return ["pawl epic", epic, ...(temporal ? ["--temporal", temporal] : []), ...typed].join(" ");
}

/** The signals that answer the stories which need a person. */
export function fleetHints({ epic, stories }: EpicStatus, temporal: string): string[] {
  const there = `--epic ${epic} --temporal ${temporal}`;
  return stories.flatMap(({ issue, state, awaitsApproval }) => {
    if (awaitsApproval) return `To approve ${nameOf(issue)}: pawl approve ${issue} ${there}`;
    if (state !== "ejected") return [];
    return [
      `To try ${nameOf(issue)} again: pawl retry ${issue} "a hint" ${there}`,
      `To go on without it: pawl skip ${issue} ${there}`,
    ];
  });
}
