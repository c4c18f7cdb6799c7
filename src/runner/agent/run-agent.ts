import { writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { AgentResult } from "../../agents/agent.ts";
import type { CallReport } from "../../core/run/events.ts";
import { batchMates } from "../../core/run/rules/batch.ts";
import { roleFor } from "../../core/run/rules/conversation.ts";
import { limitsOf } from "../../settings/resolve.ts";
import { makeFolder } from "../../system/disk.ts";
import type { RunContext } from "../context.ts";
import { type Call, logOf } from "./agent-call.ts";
import { promptFor } from "./build-prompt.ts";
import { prepareHooks } from "./prepare-hooks.ts";

export async function callAgent(
  context: RunContext,
  call: Call,
): Promise<{ result: AgentResult } & Omit<CallReport, "answer">> {
  const { state, mask } = context;
  const { seq, conversation, repository, among } = call;
  const agent = context.agents.get(conversation.agent);
  if (!agent) throw new Error(`The core called an agent that the run does not have: ${conversation.agent}`);
  const resume =
    agent.resumes && conversation.session ? { session: conversation.session, used: conversation.used } : undefined;
  const prompt = await promptFor(context, call, resume !== undefined);
  const promptLog = logOf(context, call, "prompt.md");
  makeFolder(dirname(promptLog));
  writeFileSync(promptLog, mask(prompt));

  const role = roleFor(conversation.topic);
  const task = state.tasks.get(conversation.task ?? "");
  const job = among ? conversation.task : undefined;
  const { maxCost } = state.run.settings;
  const limits = limitsOf(context.settings);
  const log = logOf(context, call);
  const started = performance.now();
  const result = await agent.call({
    role,
    prompt,
    cwd: repository.root,
    env: {
      ...context.workspace.agentEnv(),
      PAWL_ROLE: role,
      PAWL_TASK: task?.id ?? "",
      PAWL_TASKS: [task ?? [], among ? [] : batchMates(state)]
        .flat()
        .map(({ id }) => id)
        .join(" "),
      PAWL_ATTEMPT: String((task?.attempts ?? 0) + 1),
    },
    resume,
    maxUsd: maxCost === undefined ? undefined : (maxCost - (state.spent.usd ?? 0)) / (among ?? 1),
    timeoutMs: limits.attempt,
    idleMs: limits.idle,
    log,
    signal: context.signal,
    hook: role === "work" && task ? prepareHooks(context, task, repository) : undefined,
    onSession(id) {
      if (id !== conversation.session) context.record({ type: "session-opened", intent: seq, session: id, job });
    },
    onActivity: (text) => context.showActivity(mask(text), job),
  });
  return { result, usage: result.usage, ms: Math.round(performance.now() - started), log };
}
