import { setTimeout as delay } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { Budget } from "../../core/budget.ts";
import type { Graph } from "../../core/epic/graph.ts";
import { labelOf } from "../../core/epic/label-epic.ts";
import { recordOf } from "../../core/epic/states.ts";
import { PawlError } from "../../core/errors.ts";
import type { Issue } from "../../core/forge.ts";
import { type IssueKey, nameOf } from "../../core/issue-key.ts";
import type { Connection } from "../../forge/connect.ts";
import { deleteMarker } from "../../forge/markers.ts";
import { awaitApproval } from "../issue/approval.ts";
import { findIssue } from "../issue/read-issue.ts";
import { withEpicClaim } from "./epic-claim.ts";
import { buildGraph, storedGraph, storeGraph } from "./graph.ts";
import { labelGraph } from "./label-graph.ts";
import { EpicReader } from "./reader.ts";

export interface OpenEpic {
  issue: Issue;
  reader: EpicReader;
}

/** Sees to it that the epic has its graph and its state marker, with any limit that is given. */
export async function openEpic(
  connection: Connection,
  epic: IssueKey,
  { maxCost, maxTokens, signal }: Budget & { signal?: AbortSignal },
): Promise<OpenEpic> {
  const { forge, tracker } = connection;
  const issue = await findIssue(tracker, epic);
  const trunk = await forge.defaultBranch();
  const stored = await storedGraph(tracker, epic);
  const label = labelOf(epic);
  // The graph of an epic's issue is built once, and that of a label each time.
  const { graph, isNew } =
    label === undefined
      ? { graph: stored ?? (await firstGraph(connection, issue)), isNew: false }
      : await labelGraph(tracker, { epic, label, stored });
  let reader = new EpicReader(connection, { epic, trunk, graph });

  const create = async () => {
    const theirs = await storedGraph(tracker, epic);
    if (theirs && !isDeepStrictEqual(theirs, stored))
      reader = new EpicReader(connection, { epic, trunk, graph: theirs });
    else if (!isDeepStrictEqual(theirs, graph)) {
      if (isNew && stored) await deleteMarker(tracker, epic, "state");
      await storeGraph(tracker, epic, graph);
    }
    const view = await reader.read();
    if (!view.record) await reader.write(recordOf(view, { maxCost, maxTokens }));
  };
  if (!isDeepStrictEqual(stored, graph) || !(await reader.read()).record) {
    while (!(await withEpicClaim(connection, epic, create))) {
      await delay(Math.min(connection.timing.poll, 2000));
      if (signal?.aborted) throw new PawlError("locked", `Another pawl is setting up ${nameOf(epic)}.`);
    }
  }
  const record = (maxCost ?? maxTokens) === undefined ? undefined : (await reader.read()).record;
  const budget = { maxCost: maxCost ?? record?.maxCost, maxTokens: maxTokens ?? record?.maxTokens };
  const isChanged = record?.maxCost !== budget.maxCost || record?.maxTokens !== budget.maxTokens;
  if (record && isChanged) await reader.write({ ...record, ...budget });
  return { issue, reader };
}

/** The epic's text chooses what is worked on and merged, so it needs the same trust as a story's. */
async function firstGraph({ tracker }: Connection, issue: Issue): Promise<Graph> {
  if (!issue.isOpen) throw new PawlError("usage", `${nameOf(issue.key)} is closed.`, "Reopen it to have it worked on.");
  const graph = await buildGraph(tracker, issue);
  const wait = await awaitApproval(tracker, issue);
  if (wait) throw new PawlError("waiting", wait, `Then run: pawl epic ${issue.key}`);
  return graph;
}
