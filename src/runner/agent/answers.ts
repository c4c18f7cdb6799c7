import type { AgentResult } from "../../agents/agent.ts";
import { diagnose } from "../../checks/diagnose.ts";
import { suspicions } from "../../checks/guard/suspicions.ts";
import type { AgentFailure } from "../../core/agent.ts";
import { DISCARDED, type Suspicion, type Tree } from "../../core/changes.ts";
import { readSignal } from "../../core/replies.ts";
import type { Answer, Topic } from "../../core/run/events.ts";
import { taskOf } from "../../core/run/schedule.ts";
import { checksFor } from "../checks/check-sources.ts";
import type { RunContext } from "../context.ts";
import { unmetArtifacts } from "../files/artifacts.ts";
import { pathsBetween } from "../git/capture-changes.ts";
import type { Call } from "./call.ts";
import { READERS } from "./replies.ts";

const MAX_FILES_LISTED = 50;

/** What a `work` call came to, given the tree that it left. */
export async function workAnswer(context: RunContext, call: Call, result: AgentResult, tree: Tree): Promise<Answer> {
  if (result.end === "interrupted") return { end: "interrupted" };
  const task = taskOf(context.state, call.conversation.task ?? "");
  const base = call.work.from;
  const files = await pathsBetween(context, base, tree);
  const discarded = await discardedWork(context, base, tree, files);
  if (result.end === "failed") return failedAnswer(context, result.failure, discarded);

  const reply = context.mask(result.reply);
  const commands = checksFor(context, { purpose: "task", tier: "final", tasks: [task.id], since: base }).map(
    ({ run }) => run,
  );
  const found: Suspicion[] =
    base === tree ? [] : suspicions(await context.workspace.changes(base, tree), { files: task.files, commands });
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
    suspicions: found.map((suspicion) => ({ ...suspicion, detail: context.mask(suspicion.detail) })),
    unmet: task.artifacts && unmetArtifacts(context.repository.root, task.artifacts, task.startedAt),
  };
}

async function discardedWork(context: RunContext, base: Tree, tree: Tree, changed: string[]): Promise<string[]> {
  if (changed.length === 0) return [];
  const { userPaths, byproducts, since } = context.state.files;
  const atRisk = new Set(changed);
  for (const path of byproducts) atRisk.delete(path);
  const user = userPaths.filter((path) => atRisk.delete(path));
  const tasks = (await pathsBetween(context, since.commit, base)).filter((path) => atRisk.has(path));
  return user.length + tasks.length > 0 ? context.workspace.discarded(base, tree, { user, tasks }) : [];
}

export function readOnlyAnswer(
  context: RunContext,
  topic: Exclude<Topic, "work">,
  task: string,
  result: AgentResult,
): Answer {
  if (result.end === "interrupted") return { end: "interrupted" };
  if (result.end === "failed") return failedAnswer(context, result.failure, []);
  return READERS[topic](context.mask(result.reply), context, task);
}

function failedAnswer({ mask, repository }: RunContext, failure: AgentFailure, discarded: string[]): Answer {
  const error = mask(failure.error);
  const fingerprint = failure.kind === "crash" ? diagnose(error, { root: repository.root }).fingerprint : failure.kind;
  return { end: "failed", failure: { ...failure, error }, fingerprint, discarded };
}
