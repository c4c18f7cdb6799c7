import { writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { AgentResult } from "../agents/agent.ts";
import type { Tree } from "../core/changes.ts";
import type { CallReport } from "../core/events.ts";
import { batchMates } from "../core/rules/batch.ts";
import { roleFor } from "../core/rules/talk.ts";
import type { Talk } from "../core/state.ts";
import { makeFolder } from "../ledger/disk.ts";
import { limitsOf } from "../settings/resolve.ts";
import type { Repository } from "../workspace/repository.ts";
import { promptFor } from "./briefing.ts";
import { prepareHooks } from "./hook-context.ts";
import type { Session } from "./session.ts";

/** One call to an agent, in the checkout or in a worktree. */
export interface Call {
  seq: number;
  talk: Talk;
  repository: Repository;
  /** The task's work so far. */
  work: { from: Tree; to: Tree };
  /** For a job: how many calls share what is left of the budget. */
  among?: number;
}

export const logOf = (
  { places }: Session,
  { seq, talk, among }: Pick<Call, "seq" | "talk" | "among">,
  name = `${talk.topic}.log`,
): string => places.log(seq, among ? `${talk.task}-${name}` : name);

export async function callAgent(
  session: Session,
  call: Call,
): Promise<{ result: AgentResult } & Omit<CallReport, "answer">> {
  const { state, mask } = session;
  const { seq, talk, repository, among } = call;
  const agent = session.agents.get(talk.agent);
  if (!agent) throw new Error(`The core called an agent that the run does not have: ${talk.agent}`);
  const resume = agent.resumes && talk.session ? { session: talk.session, used: talk.used } : undefined;
  const prompt = await promptFor(session, call, resume !== undefined);
  const promptLog = logOf(session, call, "prompt.md");
  makeFolder(dirname(promptLog));
  writeFileSync(promptLog, mask(prompt));

  const role = roleFor(talk.topic);
  const task = state.tasks.get(talk.task ?? "");
  const job = among ? talk.task : undefined;
  const { maxCost } = state.run.terms;
  const limits = limitsOf(session.settings);
  const log = logOf(session, call);
  const started = performance.now();
  const result = await agent.call({
    role,
    prompt,
    cwd: repository.root,
    env: {
      ...session.workspace.agentEnv(),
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
    signal: session.signal,
    hook: role === "work" && task ? prepareHooks(session, task, repository) : undefined,
    onSession(id) {
      if (id !== talk.session) session.record({ type: "session-opened", intent: seq, session: id, job });
    },
    onActivity: (text) => session.showActivity(mask(text), job),
  });
  return { result, usage: result.usage, ms: Math.round(performance.now() - started), log };
}
