import * as z from "zod";
import { PawlError } from "../core/errors.ts";
import type { Comment } from "../core/forge.ts";
import { type IssueKey, KEY_PATTERN, nameOf } from "../core/issue-key.ts";
import { sortKeys } from "../core/sort-keys.ts";
import { COMMENT_LIMIT } from "./text.ts";
import type { Threads } from "./threads.ts";

const id = z.string().regex(new RegExp(`^${KEY_PATTERN}$`), "expected an issue's number or key");
const epic = z.union([z.number(), z.string()]);
const ids = z.array(id);

/** The five markers of the maverick plugin. `nonce` and the fields of `state` after `updated_at` are pawl's own. */
const PAYLOADS = {
  dag: z.object({
    epic,
    stories: z.record(id, z.object({ deps: ids.default([]), files: z.array(z.string()).default([]) })),
  }),
  state: z.object({
    epic,
    stories: z.record(id, z.enum(["pending", "in_flight", "merged", "ejected", "blocked"])),
    updated_at: z.string().optional(),
    labelled: z.record(id, ids).optional(),
    spent: z.record(id, z.number().nonnegative()).optional(),
    max_cost: z.number().positive().optional(),
    tokens: z.record(id, z.number().nonnegative()).optional(),
    max_tokens: z.number().positive().optional(),
    closed: ids.optional(),
  }),
  claim: z.object({
    instance_id: z.string(),
    claimed_at: z.string().optional(),
    host: z.string().optional(),
    scope: z.array(z.string()).optional(),
    takeover_of: z.string().optional(),
  }),
  lease: z.object({
    instance_id: z.string(),
    heartbeat_at: z.string().optional(),
    expires_at: z.string().optional(),
    released_at: z.string().optional(),
    reason: z.string().optional(),
    nonce: z.string().optional(),
  }),
  bprop: z.object({ ejected: id, descendants: ids, labelled: ids.default([]), started_at: z.string().optional() }),
};

export type MarkerKind = keyof typeof PAYLOADS;
export type Marker<Kind extends MarkerKind> = z.infer<(typeof PAYLOADS)[Kind]>;

const PREAMBLES: Record<MarkerKind, string> = {
  dag: "The order of this epic's stories. Edit it to change that order, or delete this comment to have it built again.",
  state: "<!-- maverick epic-state snapshot -->",
  claim: "<!-- maverick claim -->",
  lease: "<!-- maverick lease -->",
  bprop: "The stories that depend on an ejected one are being labelled.",
};

/** maverick takes a time with milliseconds for an expired one. */
export const markerTime = (epochMs: number): string => new Date(epochMs).toISOString().replace(/\.\d+Z$/, "Z");

export function formatMarker<Kind extends MarkerKind>(kind: Kind, payload: Marker<Kind>): string {
  const bodies = [2, 0].map((indent) => {
    const json = JSON.stringify(payload, sortKeys, indent).replaceAll("`", "\\u0060");
    return `${PREAMBLES[kind]}\n\n\`\`\`maverick-${kind}\n${json}\n\`\`\``;
  });
  const body = bodies.find(({ length }) => length <= COMMENT_LIMIT);
  if (body) return body;
  throw new PawlError(
    "usage",
    `The maverick-${kind} marker does not fit in a comment.`,
    "Split the epic into several.",
  );
}

/** The fence must start a line, so a marker that someone quotes in a reply is none. */
function blockIn(body: string, kind: MarkerKind): string | undefined {
  const opening = new RegExp(`^\`\`\`maverick-${kind}[ \\t]*\\r?\\n`, "m").exec(body);
  return opening ? body.slice(opening.index + opening[0].length).split(/^```/m, 1)[0] : undefined;
}

export const holdsMarker =
  (kind: MarkerKind) =>
  ({ body }: Comment): boolean =>
    blockIn(body, kind) !== undefined;

/** The last comment that holds a kind is the authority on it. */
export function readMarker<Kind extends MarkerKind>(
  comments: Comment[],
  kind: Kind,
  issue: IssueKey,
): Marker<Kind> | undefined {
  const comment = comments.findLast(holdsMarker(kind));
  if (!comment) return undefined;
  try {
    return PAYLOADS[kind].parse(JSON.parse(blockIn(comment.body, kind) ?? "")) as Marker<Kind>;
  } catch (error) {
    const why = error instanceof z.ZodError ? z.prettifyError(error) : (error as Error).message;
    throw new PawlError(
      "usage",
      `The maverick-${kind} marker on ${nameOf(issue)} cannot be read: ${why}`,
      `Mend or delete that comment (id ${comment.id}, by ${comment.author}).`,
    );
  }
}

export async function putMarker<Kind extends MarkerKind>(
  tracker: Threads<IssueKey>,
  issue: IssueKey,
  kind: Kind,
  payload: Marker<Kind>,
): Promise<void> {
  await tracker.putComment(issue, holdsMarker(kind), formatMarker(kind, payload));
}

export async function deleteMarker(tracker: Threads<IssueKey>, issue: IssueKey, kind: MarkerKind): Promise<void> {
  for (const { id } of (await tracker.comments(issue)).filter(holdsMarker(kind)))
    await tracker.deleteComment(issue, id);
}
