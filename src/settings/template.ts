import { stringify } from "yaml";
import * as z from "zod";
import type { Check } from "../core/checks.ts";
import { settingsSchema } from "./schema.ts";

const NO_FILES = "!**";

/** For editors, which complete and check `pawl.yaml` by it. */
export const jsonSchema = (): string =>
  `${JSON.stringify(z.toJSONSchema(settingsSchema, { io: "input", target: "draft-7" }), null, 2)}\n`;

/** What was detected, as a `pawl.yaml` that says what each part is for. */
export function settingsTemplate(found: { schema?: string; agent?: string; checks: readonly Check[] }): string {
  const { schema, agent, checks } = found;
  return `${schema ? `# yaml-language-server: $schema=${schema}\n\n` : ""}# The agent: a name, a list in fallback order, { command: [program, argument] } or { acp: [program, argument] }.
${agent ? `agent: ${agent}` : "# agent: claude"}

# Another agent or model for a role, so that one reviews what another wrote.
# roles: { review: codex }

# Given at all, this replaces the detected checks. \`task\` runs after each task, \`phase\` after each phase and
# \`final\` at the end, each with those before it. {files} is the changed files, and {tests} the affected tests.
# \`covers\` is the files that a pass says something about, and "${NO_FILES}" is none. A \`suite\` also runs after
# each task, if it takes less than \`limits.quick\`.
${checks.length > 0 ? checksText(checks) : "# checks:\n#   task: { test: make test }"}

# These are the defaults.
# limits: { retries: 2, blockers: 5, cycles: 10, backoff: 2s, idle: 10m, attempt: 60m, check: 30m, quick: 10s }
# review: phase  # or final, or never
# commit: phase  # or task, or never

# Commands to run before anything else, and when a run ends.
# setup: docker compose up -d
# teardown: docker compose down
`;
}

function checksText(checks: readonly Check[]): string {
  const tiers = (["task", "phase", "final"] as const).flatMap((tier) => {
    const own = checks.filter((check) => check.tier === tier);
    const entries = own.map(({ name, run, fix, when, covers, dir, changesOnly, suite }) => {
      const more = { fix, when, covers: covers?.length === 0 ? NO_FILES : covers, dir, changesOnly, suite };
      return [name, Object.values(more).some(Boolean) ? { run, ...more } : run];
    });
    return own.length > 0 ? [[tier, Object.fromEntries(entries)]] : [];
  });
  return stringify({ checks: Object.fromEntries(tiers) }, { lineWidth: 0, aliasDuplicateObjects: false }).trimEnd();
}
