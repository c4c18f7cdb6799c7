import { writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { AgentResult } from "../../agents/agent.ts";
import { hookMemoryFolder } from "../../checks/guard/hook-context.ts";
import { batchMates } from "../../core/run/attempt.ts";
import type { CallReport } from "../../core/run/events.ts";
import { roleFor } from "../../core/run/rules/conversation.ts";
import { limitsOf } from "../../settings/resolve.ts";
import { makeFolder } from "../../system/disk.ts";
import type { RunContext } from "../context.ts";
import { promptFor } from "./build-prompt.ts";
import type { Call } from "./call.ts";
import { prepareHooks } from "./prepare-hooks.ts";

/** Builds the prompt, and calls the agent with it. */
export async function callAgent(
  context: RunContext,
  call: Call,
): Promise<{ result: AgentResult } & Omit<CallReport, "answer">> {
  const { state, mask, repository, planPaths } = context;
  const { seq, conversation, job } = call;
  const agent = context.agents.get(conversation.agent);
  if (!agent) throw new Error(`The core called an agent that the run does not have: ${conversation.agent}`);
  const resume =
    agent.resumes && conversation.session ? { session: conversation.session, used: conversation.used } : undefined;
  const prompt = await promptFor(context, call, resume !== undefined);
  const promptLog = planPaths.log(seq, "prompt.md");
  makeFolder(dirname(promptLog));
  writeFileSync(promptLog, mask(prompt));

  const role = roleFor(conversation.topic);
  const task = state.tasks.get(conversation.task ?? "");
  const { maxCost: maxUsd, maxTokens } = conversation.allowance;
  const limits = limitsOf(context.settings);
  const log = planPaths.log(seq, `${conversation.topic}.log`);
  const started = performance.now();
  const result = await agent.call({
    role,
    prompt,
    cwd: repository.root,
    env: {
      ...context.workspace.beginWatch("agent"),
      PAWL_ROLE: role,
      PAWL_TASK: task?.id ?? "",
      PAWL_TASKS: [task ?? [], batchMates(state)]
        .flat()
        .map(({ id }) => id)
        .join(" "),
      PAWL_ATTEMPT: String(job?.try ?? task?.attempt?.try ?? (task?.attempts ?? 0) + 1),
    },
    resume,
    ...{ maxUsd, maxTokens },
    timeoutMs: limits.attempt,
    idleMs: limits.idle,
    commandTimeoutMs: limits.check,
    writable: [`${hookMemoryFolder(repository.gitDir)}/`],
    log,
    signal: context.signal,
    hook: role === "work" && task ? prepareHooks(context, task) : undefined,
    onLeftovers: call.onLeftovers,
    onSession(id) {
      if (id !== conversation.session)
        context.record({ type: "session-opened", intent: seq, session: id, job: job?.task, try: job?.try });
    },
    onActivity: (text) => context.showActivity(mask(job?.try ? `attempt ${job.try}: ${text}` : text), job?.task),
  });
  return { result, usage: result.usage, ms: Math.round(performance.now() - started), log };
}
