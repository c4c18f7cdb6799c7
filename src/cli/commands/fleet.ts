import { PawlError } from "../../core/errors.ts";
import { type IssueKey, nameOf } from "../../core/issue-key.ts";
import { assertTemporalInstalled } from "../../fleet/installed.ts";
import type { StoryDecision } from "../../fleet/protocol.ts";
import { timeLimit } from "../../settings/values.ts";
import { epicCommand } from "../epic-commands.ts";
import { showEpicEvent } from "../show-epic.ts";
import { err, out } from "../terminal.ts";
import { issueKey } from "../usage/define.ts";

export async function worker(flags: { temporal: string; dir?: string; jobs?: number; lease?: string }): Promise<void> {
  const lease = flags.lease === undefined ? undefined : timeLimit.safeParse(flags.lease);
  if (lease?.error) throw new PawlError("usage", "--lease takes a time with its unit.", "For example: --lease 2m");
  assertTemporalInstalled();
  const [draining, closing] = [new AbortController(), new AbortController()];
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(signal, () => {
      if (closing.signal.aborted) process.exit(130);
      const [step, text] = draining.signal.aborted
        ? [closing, "Returning its stories to the queue."]
        : [draining, "Draining: the stories in hand go on to their end. Another signal hands them back."];
      err.line(["yellow", text]);
      step.abort();
    });
  }
  const { watchStory } = await import("./epic.ts");
  await (await import("../../fleet/worker.ts")).runWorker({
    ...{ ...flags, address: flags.temporal, lease: lease?.data, draining: draining.signal, closing: closing.signal },
    runStory: (story) => watchStory(story, false, `pawl issue ${story.issue}`),
    note: (message, issue) => showEpicEvent({ type: "epic-note", issue, message }),
  });
}

export interface FleetFlags {
  temporal?: string;
  epic?: IssueKey;
}

const MEANINGS = {
  approve: "passes the gate that it waits at, if any.",
  retry: "gets another turn, with fresh attempts if it was blocked.",
  skip: "is left to a person, and the stories behind it go on.",
};

/** A decision on an epic that runs on Temporal. `task` is a story's number. */
export async function decideOnFleet(
  { kind, task, hint }: { kind: StoryDecision["kind"] | "stop"; task?: string; hint?: string },
  { temporal, epic }: FleetFlags,
): Promise<void> {
  if (!temporal || !epic || (kind !== "stop" && !task)) {
    const example = `pawl ${kind}${kind === "stop" ? "" : " 12"} --epic 40 --temporal localhost:7233`;
    throw new PawlError("usage", "A decision for a fleet names the story, the epic and the server.", example);
  }
  const decision = kind === "stop" ? kind : { kind, story: issueKey(task ?? ""), hint };
  assertTemporalInstalled();
  const flags = await (await import("../../fleet/follow.ts")).signalEpic(temporal, epic, decision);
  out.line(
    decision === "stop"
      ? "The epic will stop, and its stories with it."
      : `${nameOf(decision.story)} ${MEANINGS[decision.kind]}`,
  );
  out.line(["dim", `To ${decision === "stop" ? "go on afterwards" : "watch"}: ${epicCommand(epic, temporal, flags)}`]);
}
