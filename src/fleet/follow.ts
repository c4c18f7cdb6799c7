import { randomUUID } from "node:crypto";
import { WorkflowNotFoundError } from "@temporalio/client";
import type { EpicStatus } from "../core/epic/status.ts";
import { PawlError } from "../core/errors.ts";
import { type IssueKey, nameOf } from "../core/issue-key.ts";
import type { EpicOptions } from "../delivery/epic/options.ts";
import { statusChanges } from "../delivery/epic/status-changes.ts";
import { findForge } from "../forge/connect.ts";
import { assertLimits } from "../runner/start/run-settings.ts";
import { secretMask } from "../system/secrets.ts";
import { sleepUntil } from "../system/sleep.ts";
import { FLAGS, type Flags, type Progress, type StoryDecision } from "./protocol.ts";
import { reachServer, type Server, untilAborted } from "./server.ts";
import { attach, decide, progress, stop } from "./workflow/messages.ts";

const LOOK_MS = 1000;
const REPLY_MS = 5000;
/** How many looks a story may sit in the queue, with none being worked on, before that is worth saying. */
const IDLE_LOOKS = 5;

async function withEpic<Result>(address: string, epic: IssueKey, act: (server: Server, id: string) => Promise<Result>) {
  const server = await reachServer(address, (await findForge()).address);
  return act(server, `${server.queue}/${epic}`).finally(() => server.client.connection.close());
}

/** Starts the epic's workflow or attaches to it, and tells of its progress. Gives nothing if the signal came first. */
export function followEpic(address: string, options: EpicOptions): Promise<Progress | undefined> {
  const { epic, onEpicEvent: emit = () => {}, signal = new AbortController().signal } = options;
  assertLimits(options);
  return withEpic(address, epic, async (server, workflowId) => {
    const flags = Object.fromEntries(FLAGS.map((flag) => [flag, options[flag]]));
    await server.client.workflow.signalWithStart("pawlEpic", {
      workflowId,
      taskQueue: server.queue,
      args: [epic],
      signal: attach,
      signalArgs: [flags],
    });
    let last: Progress | undefined;
    let [idleLooks, lastDelay] = [0, ""];
    for (; !signal.aborted; await sleepUntil(Date.now() + LOOK_MS, signal, () => false)) {
      const now = await look(server, workflowId, signal);
      idleLooks = typeof now === "object" && now.queued > 0 && now.begun === 0 ? idleLooks + 1 : 0;
      const delay = typeof now === "string" ? now : idleLooks > IDLE_LOOKS ? "no-worker" : "";
      if (delay && delay !== lastDelay && !signal.aborted) emit({ type: "epic-note", message: DELAYS[delay](address) });
      lastDelay = delay;
      if (typeof now === "string") continue;

      const { status, notes, error } = now;
      if (error) throw new PawlError(error.kind, error.message, ...error.hints);
      for (const event of status ? statusChanges(status, last?.status) : []) emit(event);
      const told = (last ?? now).notes.at(-1)?.number ?? 0;
      for (const { number, ...note } of notes) if (number > told) emit({ type: "epic-note", ...note });
      if (status && status.verdict !== "RUNNING") return now;
      last = now;
    }
    return undefined;
  });
}

const DELAYS = {
  "no-worker": (address: string) => `Waiting for a worker. To start one, in a clone: pawl worker --temporal ${address}`,
  "no-server": (address: string) => `Temporal at ${address} does not answer. Waiting for it.`,
};

/** A query needs a worker, but the result of a workflow that has ended does not. */
async function look({ client }: Server, id: string, signal?: AbortSignal): Promise<Progress | keyof typeof DELAYS> {
  const handle = client.workflow.getHandle(id);
  const soon = <Reply>(ask: () => Promise<Reply>) =>
    client
      .withDeadline(Date.now() + REPLY_MS, () => (signal ? untilAborted(client, signal, ask) : ask()))
      .catch(() => undefined);
  const state = (await soon(() => handle.describe()))?.status.name;
  if (!state) return "no-server";
  if (state === "COMPLETED") return (await soon(() => handle.result())) ?? "no-server";
  if (state === "RUNNING" || state === "CONTINUED_AS_NEW")
    return (await soon(() => handle.query(progress))) ?? "no-worker";
  throw new PawlError("fault", `The workflow ${id} is ${state}.`, "The same command starts it again, from the forge.");
}

/** Sends a person's decision to the epic's workflow. Gives the flags in force, if a worker is there to say. */
export function signalEpic(
  address: string,
  epic: IssueKey,
  decision: Omit<StoryDecision, "id"> | "stop",
): Promise<Flags | undefined> {
  return withEpic(address, epic, async (server, id) => {
    const handle = server.client.workflow.getHandle(id);
    try {
      await handle.describe();
      const now = await look(server, id);
      const { status, flags } = typeof now === "object" ? now : {};
      if (decision === "stop") await handle.signal(stop);
      else {
        if (status) assertFits(decision, status);
        const hint = decision.hint && secretMask(process.env)(decision.hint);
        await handle.signal(decide, { ...decision, hint, id: randomUUID() });
      }
      return flags;
    } catch (error) {
      if (!(error instanceof WorkflowNotFoundError)) throw error;
      throw new PawlError(
        "usage",
        `Epic ${nameOf(epic)} is not running there.`,
        `pawl epic ${epic} --temporal ${address}`,
      );
    }
  });
}

function assertFits({ kind, story }: Omit<StoryDecision, "id">, { epic, stories }: EpicStatus): void {
  const { state, isClosed, awaitsApproval } = stories.find(({ issue }) => issue === story) ?? {};
  if (!state) throw new PawlError("usage", `${nameOf(story)} is not a story of epic ${nameOf(epic)}.`);
  if (state === "merged") throw new PawlError("usage", `${nameOf(story)} is ${isClosed ? "closed" : "merged"}.`);
  // One that is in flight may have come to its gate under another instance.
  if (kind === "approve" && !awaitsApproval && state !== "in_flight") {
    throw new PawlError("usage", `${nameOf(story)} is ${state}, and waits at no gate.`);
  }
  if (kind === "skip" && state !== "ejected") {
    throw new PawlError(
      "usage",
      `${nameOf(story)} is ${state}, and only an ejected story is skipped.`,
      "To drop it, close its issue.",
    );
  }
}
