import * as z from "zod";
import { commitMessage } from "./commit-message.ts";
import { forge } from "./forge.ts";
import { notify } from "./notify.ts";
import { sandbox } from "./sandbox.ts";
import { serve } from "./serve.ts";
import { tracker } from "./tracker.ts";
import { argv, atLeast, command, durationOrZero, oneOrMore, texts, timeLimit, word } from "./values.ts";

/** Those that have an adapter, and are looked for when none is set. */
export const BUILT_IN_AGENTS = ["claude", "codex", "pi", "gemini", "opencode"] as const;
const ACP_AGENTS = ["copilot", "cursor", "qwen", "kilo", "cline", "goose", "kimi", "vibe", "auggie"] as const;
export const AGENT_NAMES = [...BUILT_IN_AGENTS, ...ACP_AGENTS] as const;

const AGENT = `expected one of ${AGENT_NAMES.join(", ")}, or { command: [program, argument] }, or { acp: [program, argument] }`;
const rate = z.number("expected US dollars for a million tokens").nonnegative("expected 0 or more");
const tuning = {
  model: z.string().min(1).optional(),
  args: z.array(word).optional(),
  price: z
    .strictObject({ input: rate, cached: rate.optional(), output: rate })
    .optional()
    .describe("US dollars for a million tokens, for a model that pawl has no price for."),
  allow: texts.optional().describe("Paths that Claude Code may write, though it protects them."),
};
const agentName = z.enum(AGENT_NAMES, AGENT);
export const agent = z.union(
  [
    agentName.transform((name) => ({ name })),
    z.strictObject({ name: agentName, ...tuning }),
    z.strictObject({ command: argv, ...tuning }),
    z.strictObject({ acp: argv, ...tuning }),
  ],
  AGENT,
);
const agents = oneOrMore(agent, AGENT);
const role = z.union(
  [z.strictObject({ agent: agents.optional(), ...tuning }), agents.transform((agent) => ({ agent }))],
  "expected an agent, or { agent, model, args }",
);

const check = z.union(
  [
    command.transform((run) => ({ run })),
    z.strictObject({
      run: command,
      fix: command.optional().describe("Runs when the check fails, at no charge."),
      when: texts.optional().describe("Globs: the check runs when a changed path matches."),
      covers: z
        .union([texts, z.array(z.string()).max(0)], "expected text, or a list of texts")
        .optional()
        .describe("Globs: the files that a pass says something about."),
      changesOnly: z
        .boolean("expected true or false")
        .optional()
        .describe("It has effects, so `when` must match even at the baseline."),
      suite: z
        .boolean("expected true or false")
        .optional()
        .describe("It also runs after each task, if its first run takes less than limits.quick."),
      dir: z.string().optional().describe("Where it runs, from the repository root."),
    }),
  ],
  "expected a shell command, or { run, fix, when }",
);
const tier = z.record(z.string(), check, "expected named checks, such as { test: npm test }").nullish();

const route = z.strictObject({
  tags: texts.optional(),
  keywords: texts.optional(),
  brief: z.string().optional(),
  verify: oneOrMore(command, "expected a shell command, or a list of them").optional(),
  agent: agent.optional(),
  model: z.string().optional(),
});

export const settingsSchema = z.strictObject(
  {
    agent: agents.optional().describe("The agent, or a list of them in fallback order."),
    roles: z
      .strictObject({ work: role, retry: role, review: role, split: role, discover: role, plan: role, compound: role })
      .partial()
      .nullish()
      .describe("The agent, model and extra arguments for each role."),
    checks: z
      .strictObject({
        task: tier,
        phase: tier,
        final: tier,
        detected: z.boolean("expected true or false").optional().describe("Keeps the detected checks too."),
      })
      .nullish()
      .describe("This replaces the detected checks, unless it has `detected: true`."),
    knownRed: z
      .boolean("expected true or false")
      .optional()
      .describe("Tests that failed before any work are excused, at the final gate too."),
    limits: z
      .strictObject({
        retries: atLeast(0).optional().describe("Attempts at a task after the first."),
        blockers: atLeast(1).optional().describe("No task starts once this many are blocked."),
        cycles: atLeast(0).optional().describe("Repairs for each gate."),
        backoff: durationOrZero.optional().describe("The first pause in an outage."),
        outage: durationOrZero.optional().describe("How long an outage is waited out."),
        idle: timeLimit.optional().describe("How long an agent may be silent."),
        attempt: timeLimit.optional().describe("How long one agent call may take."),
        check: timeLimit.optional().describe("How long one check may take."),
        proof: durationOrZero.optional().describe("How long a task's added functions may be tried, emptied."),
        quick: durationOrZero.optional().describe("A test suite that first takes less than this runs after each task."),
      })
      .nullish(),
    review: z.enum(["phase", "final", "never"], "expected phase, final or never").default("phase"),
    commit: z.enum(["phase", "task", "never"], "expected phase, task or never").default("phase"),
    commitMessage,
    proof: z
      .enum(["measure", "require", "never"], "expected measure, require or never")
      .default("measure")
      .describe("Whether a test must fail without each change."),
    setup: command.optional().describe("Runs before anything else."),
    teardown: command.optional().describe("Runs when a run ends."),
    routes: z.record(z.string(), route).nullish().describe("Specialist briefs, by tag or keyword."),
    rules: texts.optional().describe("ast-grep rule files, or folders of them."),
    tidewave: z.union([z.url(), z.literal(false)], "expected a URL, or false").optional(),
    worktree: z
      .strictObject({ copy: texts.optional().describe("Globs: ignored files that a worktree needs, such as .env.") })
      .nullish(),
    sandbox,
    serve,
    forge,
    tracker,
    notify,
    hooks: z.boolean("expected true or false").default(true).describe("Whether agents get pawl's hooks."),
  },
  "expected settings, such as `agent: claude`",
);

export type Settings = z.output<typeof settingsSchema>;
