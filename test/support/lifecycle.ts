import { eventsOf, statusOf } from "./library.ts";
import { project, say } from "./project.ts";

export const FEATURE = "Add a greeting";
export const FOLDER = ".claude/plans/add-a-greeting";
export const DISCOVERY = "Complexity: 4\nDepth: quick\n\nThere is no greeting yet.";
export const PLAN = `# Plan: Greeting

**Status**: PENDING

## Phase 1: Words [PENDING]

- [ ] [P1-T1] Write the greeting
  Locations: P1-T1.txt
  Depends: none
  Verify: \`test -e P1-T1.txt\`
`;
export const LESSON = `---
module: Greeting
problem_type: test_failure
symptoms: [the greeting is missing]
---
# A greeting needs its file

Write the file first.`;

/** A repository with no plan for the feature, and an agent for every role of the full lifecycle. */
export function feature({ agent = {}, ...rest } = {}) {
  const roles = { discover: say(DISCOVERY), plan: say(PLAN), compound: say("PAWL: UNCHANGED nothing new"), ...agent };
  const p = project({ plan: "Notes.\n", planPath: "README.md", agent: roles, ...rest });
  return {
    ...p,
    full: (...flags) => p.pawl("full", FEATURE, ...flags),
    status: () => statusOf(p),
    events: () => eventsOf(p),
  };
}
