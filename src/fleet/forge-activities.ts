import { ApplicationFailure, Context } from "@temporalio/activity";
import { NEEDS_HUMAN } from "../core/epic/labels.ts";
import { PawlError } from "../core/errors.ts";
import { unblock } from "../delivery/epic/blocks.ts";
import { openEpic } from "../delivery/epic/open.ts";
import { EpicReader } from "../delivery/epic/reader.ts";
import { syncForge } from "../delivery/epic/sync-forge.ts";
import { relayReply } from "../delivery/issue/comments.ts";
import type { Connection } from "../forge/connect.ts";
import { ForgeDown } from "../forge/forge.ts";
import { secretMask } from "../system/secrets.ts";
import { type Activities, FORGE_DOWN } from "./protocol.ts";

const BEAT_MS = 500;

/** Runs an activity with heartbeats. What it gives or throws enters the history, so it is masked. */
export async function asActivity<Result>({ env }: Connection, act: () => Promise<Result>): Promise<Result> {
  const mask = secretMask(env);
  const context = Context.current();
  const beating = setInterval(() => context.heartbeat(), BEAT_MS);
  try {
    const result = await act();
    return (
      result && JSON.parse(JSON.stringify(result), (_, value) => (typeof value === "string" ? mask(value) : value))
    );
  } catch (error) {
    const { kind = "fault", hints = [] } = error instanceof PawlError ? error : {};
    const type = error instanceof ForgeDown ? FORGE_DOWN : kind;
    throw ApplicationFailure.nonRetryable(mask((error as Error).message), type, ...hints.map(mask));
  } finally {
    clearInterval(beating);
  }
}

/** The activities that only talk to the forge. */
export const forgeActivities = (connection: Connection, pace?: number): Omit<Activities, "story"> => ({
  open: (epic, maxCost, maxTokens) =>
    asActivity(connection, async () => {
      const { issue, reader } = await openEpic(connection, epic, { maxCost, maxTokens });
      const snapshot = reader.snapshot(await reader.read());
      return { title: issue.title, url: issue.url, timing: connection.timing, pace, sighting: snapshot };
    }),

  survey: (last, run, changed) =>
    asActivity(connection, async () => {
      const reader = EpicReader.resume(connection, last);
      reader.forget(...changed);
      return reader.snapshot(await syncForge(connection, reader, run));
    }),

  // A decision becomes what a maintainer would have done at the forge, which stays the one record.
  relay: ({ id, kind, story, hint }, behind) =>
    asActivity(connection, async () => {
      const { tracker } = connection;
      const reply = kind === "approve" ? kind : hint;
      if (reply) await relayReply(tracker, story, id, reply);
      if (kind === "retry") await tracker.removeLabel(story, NEEDS_HUMAN);
      if (kind === "skip") for (const other of behind) await unblock(tracker, other, story);
    }),
});
