import type { AgentResult } from "../../agents/agent.ts";
import { diagnose } from "../../checks/diagnose.ts";
import { suspicions } from "../../checks/guard/suspicions.ts";
import type { AgentFailure } from "../../core/agent.ts";
import { DISCARDED, type Suspicion, type Tree } from "../../core/changes.ts";
import type { Answer } from "../../core/events.ts";
import { NO_USAGE } from "../../core/initial.ts";
import { readFindings, readSignal } from "../../core/replies.ts";
import { taskOf } from "../../core/schedule.ts";
import type { Task } from "../../core/state.ts";
import { MAX_PARTS } from "../../core/terms.ts";
import { writeDurably } from "../../ledger/disk.ts";
import { readChecklist } from "../../plan/checklist.ts";
import { limitsOf } from "../../settings/resolve.ts";
import { ALL_WORK, pathsBetween, takeStock } from "../aftermath.ts";
import { promptFor } from "../briefing.ts";
import { prepareHooks } from "../hook-context.ts";
import { markRuntimeLog } from "../inspections.ts";
import { joinNewChecks, judgesOf } from "../judges.ts";
import type { Effect, Open, Session } from "../session.ts";

const MAX_FILES_LISTED = 50;

export const call: Effect<"call-started"> = async (session, intent) => {
  const { state, workspace, places } = session;
  const before = state.files.tree;
  const log = places.log(intent.seq, `${intent.topic}.log`);
  const started = performance.now();
  const result = await callAgent(session, intent, log);
  const ended = {
    type: "call-ended",
    intent: intent.seq,
    usage: result.usage,
    ms: Math.round(performance.now() - started),
    log,
  } as const;
  const aftermath = await takeStock(session, intent.seq, ALL_WORK);

  if (intent.topic === "work") {
    return {
      ...ended,
      ...aftermath,
      answer: await workAnswer(session, taskOf(state, intent.task ?? ""), result, aftermath.tree),
    };
  }
  if (aftermath.tree === before) return { ...ended, ...aftermath, answer: readOnlyAnswer(session, intent, result) };
  await workspace.restore(aftermath.tree, before, `void/${intent.seq}`);
  const edited = (await pathsBetween(session, before, aftermath.tree)).slice(0, 5).join(", ");
  const answer: Answer =
    result.end === "replied"
      ? { end: "void", missing: `It edited ${edited}, which was undone.` }
      : readOnlyAnswer(session, intent, result);
  return { ...ended, tree: before, undone: aftermath.undone, answer };
};

async function callAgent(session: Session, intent: Open<"call-started">, log: string): Promise<AgentResult> {
  const { state, places, mask } = session;
  const agent = session.agents.get(intent.agent);
  if (!agent) throw new Error(`The core called an agent that the run does not have: ${intent.agent}`);
  const resume =
    agent.resumes && intent.session ? { session: intent.session, used: state.talk?.used ?? NO_USAGE } : undefined;
  const prompt = await promptFor(session, intent, resume !== undefined);
  writeDurably(places.log(intent.seq, "prompt.md"), mask(prompt));
  if (intent.topic === "work" && state.talk?.calls === 1) await markRuntimeLog(session);

  const role = intent.topic === "opinion" ? "review" : intent.topic;
  const task = state.tasks.get(intent.task ?? "");
  const { maxCost } = state.run.terms;
  const limits = limitsOf(session.settings);
  return agent.call({
    role,
    prompt,
    cwd: places.root,
    env: {
      ...session.workspace.agentEnv(),
      PAWL_ROLE: role,
      PAWL_TASK: task?.id ?? "",
      PAWL_ATTEMPT: String((task?.attempts ?? 0) + 1),
    },
    resume,
    maxUsd: maxCost === undefined ? undefined : maxCost - (state.spent.usd ?? 0),
    timeoutMs: limits.attempt,
    idleMs: limits.idle,
    log,
    signal: session.signal,
    hook: role === "work" && task ? prepareHooks(session, task) : undefined,
    onSession(id) {
      if (id !== state.talk?.session) session.record({ type: "session-opened", intent: intent.seq, session: id });
    },
    onActivity: (text) => session.showActivity(mask(text)),
  });
}

async function workAnswer(session: Session, task: Task, result: AgentResult, tree: Tree): Promise<Answer> {
  if (result.end === "interrupted") return { end: "interrupted" };
  const base = task.base ?? tree;
  const files = await pathsBetween(session, base, tree);
  const discarded = await discardedWork(session, base, tree, files);
  if (result.end === "failed") return failedAnswer(session, result.failure, discarded);

  await joinNewChecks(session, files);
  const reply = session.mask(result.reply);
  const commands = judgesOf(session, { purpose: "task", tier: "final", tasks: [task.id], since: base }).map(
    ({ run }) => run,
  );
  const found: Suspicion[] =
    base === tree ? [] : suspicions(await session.workspace.changes(base, tree), { files: task.files, commands });
  if (discarded.length > 0) {
    found.push({
      kind: DISCARDED,
      paths: discarded,
      detail: `Uncommitted work that was there before is gone from ${discarded.slice(0, 10).join(", ")}.`,
    });
  }
  return {
    end: "worked",
    signal: readSignal(reply),
    summary: reply.trim().slice(-600),
    denials: result.denials,
    files: files.slice(0, MAX_FILES_LISTED),
    suspicions: found.map((suspicion) => ({ ...suspicion, detail: session.mask(suspicion.detail) })),
  };
}

async function discardedWork(session: Session, base: Tree, tree: Tree, changed: string[]): Promise<string[]> {
  if (changed.length === 0) return [];
  const { userPaths, byproducts, since } = session.state.files;
  const atRisk = new Set(changed);
  for (const path of byproducts) atRisk.delete(path);
  const user = userPaths.filter((path) => atRisk.delete(path));
  const tasks = (await pathsBetween(session, since.commit, base)).filter((path) => atRisk.has(path));
  return user.length + tasks.length > 0 ? session.workspace.discarded(base, tree, { user, tasks }) : [];
}

function readOnlyAnswer(session: Session, { topic, task }: Open<"call-started">, result: AgentResult): Answer {
  if (result.end === "interrupted") return { end: "interrupted" };
  if (result.end === "failed") return failedAnswer(session, result.failure, []);
  const reply = session.mask(result.reply);
  if (topic !== "split") {
    const findings = readFindings(reply);
    return findings
      ? { end: "reviewed", findings }
      : { end: "void", missing: 'It held no readable {"findings":[...]}.' };
  }
  const titles = readChecklist(reply);
  if (titles.length < 2 || titles.length > MAX_PARTS)
    return { end: "void", missing: `It held no checklist of 2 to ${MAX_PARTS} tasks.` };
  const ids = session.own.document.newIds(task ?? "", titles.length, "split");
  return { end: "divided", parts: ids.map((id, index) => ({ id, title: titles[index] ?? "" })) };
}

function failedAnswer({ mask, places }: Session, failure: AgentFailure, discarded: string[]): Answer {
  const error = mask(failure.error);
  const fingerprint = failure.kind === "crash" ? diagnose(error, { root: places.root }).fingerprint : failure.kind;
  return { end: "failed", failure: { ...failure, error }, fingerprint, discarded };
}
