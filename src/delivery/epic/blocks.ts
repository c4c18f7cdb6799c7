import { blockedBy, NEEDS_HUMAN } from "../../core/epic/labels.ts";
import { recordOf, storyIn } from "../../core/epic/states.ts";
import type { EpicAction, EpicView } from "../../core/epic/view.ts";
import { type IssueKey, nameOf } from "../../core/issue-key.ts";
import type { Connection } from "../../forge/connect.ts";
import { deleteMarker, markerTime, putMarker, readMarker } from "../../forge/markers.ts";
import { fenced, inert } from "../../forge/text.ts";
import type { Tracker } from "../../forge/tracker.ts";
import { deleteTagged, isTagged, tagOf } from "../issue/comments.ts";
import { EJECTED, lastEjection } from "../issue/ejection.ts";
import type { EpicReader } from "./reader.ts";

const blockNotice = (ejected: IssueKey) => `blocked-by ${ejected}`;
const REASON_LENGTH = 4000;

/** Labels all that depends on an ejected story. Its marker stands from the first write to the last, and each can be repeated. */
export async function labelDependents(
  { forge, tracker, reader, view }: Pick<Connection, "forge" | "tracker"> & { reader: EpicReader; view: EpicView },
  { ejected, descendants, labelled }: Extract<EpicAction, { type: "label-dependents" }>,
  reason: string | undefined,
): Promise<void> {
  const { epic } = view;
  const begun = readMarker(await tracker.comments(epic), "bprop", epic);
  const done = new Set([...labelled.map(String), ...(begun?.labelled ?? [])]);
  const started_at = begun?.started_at ?? markerTime(Date.now());
  const mark = () =>
    putMarker(tracker, epic, "bprop", {
      ejected: String(ejected),
      descendants: descendants.map(String),
      labelled: [...done],
      started_at,
    });

  if (view.stories[ejected]?.labels.includes(NEEDS_HUMAN)) {
    await mark();
    await announce({ forge, tracker }, view, ejected, reason);
  }
  for (const story of descendants.filter((each) => !done.has(String(each)))) {
    // The comment goes first, so a label that is there, whoever put it, needs none.
    if (!storyIn(view, story).labels.includes(blockedBy(ejected))) {
      const text = `This waits for ${nameOf(ejected)}, which needs a person. Remove the \`${blockedBy(ejected)}\` label to go on without it.`;
      await tracker.putComment(story, isTagged(blockNotice(ejected)), `${tagOf(blockNotice(ejected))}\n${text}`);
      await tracker.addLabel(story, blockedBy(ejected));
    }
    done.add(String(story));
    await mark();
  }
  reader.forget(...descendants);
  await reader.write(recordOf(await reader.read(), view.record, ejected));
  await deleteMarker(tracker, epic, "bprop");
}

async function announce(
  { forge, tracker }: Pick<Connection, "forge" | "tracker">,
  view: EpicView,
  story: IssueKey,
  reason: string | undefined,
): Promise<void> {
  const { pull } = storyIn(view, story);
  if (pull?.state === "open") await forge.addLabel(pull.number, NEEDS_HUMAN);
  if (await lastEjection(tracker, story)) return;
  const paragraphs = [
    `${tagOf(EJECTED)}\nThis story of ${nameOf(view.epic)} needs a person, and those that depend on it wait.`,
    ...(reason ? [fenced(inert(reason.slice(0, REASON_LENGTH)))] : []),
    `Finish and merge it, or remove the \`${NEEDS_HUMAN}\` label to have it tried again, with any replies to its questions. Then run \`pawl epic ${view.epic}\`.`,
  ];
  await tracker.putComment(story, isTagged(EJECTED), paragraphs.join("\n\n"));
}

export async function unblock(tracker: Tracker, story: IssueKey, blocker: IssueKey): Promise<void> {
  await deleteTagged(tracker, story, blockNotice(blocker));
  await tracker.removeLabel(story, blockedBy(blocker));
}
