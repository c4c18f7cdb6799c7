import type { AgentResult } from "../../agents/agent.ts";
import { diagnose } from "../../checks/diagnose.ts";
import { onlyComments } from "../../checks/guard/no-change.ts";
import { suspicions } from "../../checks/guard/suspicions.ts";
import { changedHooks, unwantedFiles } from "../../checks/guard/unwanted-files.ts";
import { admissionsIn } from "../../core/admissions.ts";
import type { AgentFailure } from "../../core/agent.ts";
import { linesChanged, type Suspicion, type Tree } from "../../core/changes.ts";
import { readSignal } from "../../core/replies.ts";
import type { Answer, Topic } from "../../core/run/events.ts";
import { taskOf } from "../../core/run/schedule.ts";
import { owesChange } from "../../core/run/verify.ts";
import { checksFor } from "../checks/check-sources.ts";
import type { RunContext } from "../context.ts";
import { unmetArtifacts } from "../files/artifacts.ts";
import { pathsBetween } from "../git/capture-changes.ts";
import { discardedWork } from "../git/discarded-work.ts";
import type { Call } from "./call.ts";
import { missingFiles } from "./missing-files.ts";
import { READERS } from "./replies.ts";

const MAX_FILES_LISTED = 50;
const MAX_TARGET = 200;

/** What a `work` call came to, given the tree that it left. */
export async function workAnswer(context: RunContext, call: Call, result: AgentResult, tree: Tree): Promise<Answer> {
  if (result.end === "interrupted") return { end: "interrupted" };
  const task = taskOf(context.state, call.conversation.task ?? "");
  const base = call.work.from;
  const files = await pathsBetween(context, base, tree);
  const discarded = await discardedWork(context, base, tree);
  if (result.end === "failed")
    return failedAnswer(
      context,
      result.failure,
      discarded.flatMap(({ paths }) => paths),
    );

  const reply = context.mask(result.reply);
  const commands = checksFor(context, { purpose: "task", tier: "final", tasks: [task.id], since: base }).map(
    ({ run }) => run,
  );
  const changes = base === tree ? [] : await context.workspace.changes(base, tree);
  const found: Suspicion[] = base === tree ? [] : suspicions(changes, { files: task.files, commands });
  found.push(...discarded, ...unwantedFiles(changes, context.mask), ...changedHooks(changes));
  if (owesChange(task))
    found.push(...onlyComments(changes), ...(await missingFiles(context, [task.id, ...(task.attempt?.mates ?? [])])));
  return {
    end: "worked",
    signal: readSignal(reply),
    summary: reply.trim().slice(-600),
    admissions: admissionsIn(reply),
    denials: result.denials.map(({ tool, target, fix }) => ({
      tool,
      target: target && context.mask(target).slice(0, MAX_TARGET),
      fix: context.mask(fix),
    })),
    files: files.slice(0, MAX_FILES_LISTED),
    lines: task.tries && linesChanged(changes),
    suspicions: found.map((suspicion) => ({ ...suspicion, detail: context.mask(suspicion.detail) })),
    unmet: task.artifacts && unmetArtifacts(context.repository.root, task.artifacts, task.startedAt, files),
  };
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
