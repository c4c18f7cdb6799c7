import { stringify } from "yaml";
import * as z from "zod";
import type { Check } from "../core/checks.ts";
import { newChecks } from "../core/run/select-checks.ts";
import { settingsSchema } from "./schema.ts";

type Proposed = readonly Pick<Check, "name" | "run" | "dir">[];

const NO_FILES = "!**";
const STYLE = { lineWidth: 0, aliasDuplicateObjects: false, nullStr: "" };

/** For editors, which complete and check `pawl.yaml` by it. */
export const jsonSchema = (): string =>
  `${JSON.stringify(z.toJSONSchema(settingsSchema, { io: "input", target: "draft-7" }), null, 2)}\n`;

/** What was detected, as a `pawl.yaml` that says what each part is for. */
export function settingsTemplate(found: {
  schema?: string;
  agent?: string;
  sandbox?: boolean;
  checks: readonly Check[];
  proposed?: Proposed;
}): string {
  const { schema, agent, sandbox, checks, proposed = [] } = found;
  return `${schema ? `# yaml-language-server: $schema=${schema}\n\n` : ""}# The agent: a name, a list in fallback order, { command: [program, argument] } or { acp: [program, argument] }.
${agent ? `agent: ${agent}` : "# agent: claude"}

# Confines agents, checks and commit hooks to the workspace. To adjust it: { write: [path], hide: [path], env: [NAME] }
${sandbox ? "" : "# "}sandbox: true

# Another agent or model for a role, so that one reviews what another wrote.
# roles: { review: codex }

# This replaces the detected checks, unless it has \`detected: true\`.
# \`task\` runs after each task, \`phase\` after each phase and
# \`final\` at the end, each with those before it. {files} is the changed files, and {tests} the affected tests.
# \`covers\` is the files that a pass says something about, and "${NO_FILES}" is none. A \`suite\` also runs after
# each task, if it takes less than \`limits.quick\`.
${checks.length + proposed.length > 0 ? checksText(checks, proposed) : "# checks:\n#   task: { test: make test }"}

# These are the defaults.
# limits: { retries: 2, blockers: 5, cycles: 10, backoff: 2s, outage: 1h, idle: 10m, attempt: 60m, check: 30m, quick: 10s }
# review: phase  # or final, or never
# commit: phase  # or task, or never

# Commands to run before anything else, and when a run ends.
# setup: docker compose up -d
# teardown: docker compose down
`;
}

function checksText(checks: readonly Check[], proposed: Proposed): string {
  const tiers = (["task", "phase", "final"] as const).flatMap((tier) => {
    const own = checks.filter((check) => check.tier === tier);
    const entries = own.map(({ name, run, fix, when, covers, dir, changesOnly, suite }) => {
      const more = { fix, when, covers: covers?.length === 0 ? NO_FILES : covers, dir, changesOnly, suite };
      return [name, Object.values(more).some(Boolean) ? { run, ...more } : run];
    });
    if (own.length > 0) return [[tier, Object.fromEntries(entries)]];
    return tier === "final" && proposed.length > 0 ? [[tier, null]] : [];
  });
  const all = { ...(checks.length === 0 && { detected: true }), ...Object.fromEntries(tiers) };
  return (stringify({ checks: all }, STYLE) + proposals(checks, proposed)).trimEnd();
}

/** As comments under `final`, so that none runs until a person has read it. */
function proposals(checks: readonly Check[], proposed: Proposed): string {
  if (proposed.length === 0) return "";
  const entries = newChecks(
    checks,
    proposed.map((check) => ({ ...check, tier: "final" })),
  ).map(({ name, run, dir }) => [name, dir ? { run, dir } : run]);
  const text = `CI also runs these. Take the # off those that are safe to run here.\n${stringify(Object.fromEntries(entries), STYLE)}`;
  return text.trimEnd().replace(/^/gm, "    # ");
}
