import type { AgentResult } from "../agents/agent.ts";
import { diagnose } from "../checks/diagnose.ts";
import { suspicions } from "../checks/guard/suspicions.ts";
import type { AgentFailure } from "../core/agent.ts";
import { DISCARDED, type Suspicion, type Tree } from "../core/changes.ts";
import type { Answer, Topic } from "../core/events.ts";
import { readSignal } from "../core/replies.ts";
import { taskOf } from "../core/schedule.ts";
import { pathsBetween } from "./aftermath.ts";
import { unmetArtifacts } from "./artifacts.ts";
import type { Call } from "./calling.ts";
import { judgesOf } from "./judges.ts";
import { READERS } from "./replies.ts";
import type { Session } from "./session.ts";

const MAX_FILES_LISTED = 50;

/** What a `work` call came to, given the tree that it left. */
export async function workAnswer(session: Session, call: Call, result: AgentResult, tree: Tree): Promise<Answer> {
  if (result.end === "interrupted") return { end: "interrupted" };
  const task = taskOf(session.state, call.talk.task ?? "");
  const base = call.work.from;
  const files = await pathsBetween(session, base, tree);
  const discarded = await discardedWork(session, base, tree, files);
  if (result.end === "failed") return failedAnswer(session, result.failure, discarded);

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
    unmet: task.artifacts && unmetArtifacts(call.repository.root, task.artifacts, task.startedAt),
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

export function readOnlyAnswer(
  session: Session,
  topic: Exclude<Topic, "work">,
  task: string,
  result: AgentResult,
): Answer {
  if (result.end === "interrupted") return { end: "interrupted" };
  if (result.end === "failed") return failedAnswer(session, result.failure, []);
  return READERS[topic](session.mask(result.reply), session, task);
}

function failedAnswer({ mask, places }: Session, failure: AgentFailure, discarded: string[]): Answer {
  const error = mask(failure.error);
  const fingerprint = failure.kind === "crash" ? diagnose(error, { root: places.root }).fingerprint : failure.kind;
  return { end: "failed", failure: { ...failure, error }, fingerprint, discarded };
}
