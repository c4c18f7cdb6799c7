import { type Graph, storiesOf } from "../../core/epic/graph.ts";
import { IN_PROGRESS } from "../../core/epic/labels.ts";
import type { EpicRecord, EpicView, StoryView } from "../../core/epic/view.ts";
import { type IssueKey, keyOf } from "../../core/issue-key.ts";
import { type FoundClaim, findClaims } from "../../forge/claim-holder.ts";
import { maverickOn } from "../../forge/claims.ts";
import type { Connection } from "../../forge/connect.ts";
import { markerTime, putMarker, readMarker } from "../../forge/markers.ts";
import type { Refs } from "../../forge/remote.ts";
import { isBranchOf } from "../issue/branch-name.ts";
import { recordRef } from "../issue/record.ts";
import { storyIssue } from "./graph.ts";
import { readStory } from "./read-story.ts";

type Work = Pick<StoryView, "branch" | "pull" | "verified" | "usd" | "tokens">;

/** A view, with what a reader needs to know which of it is still true. */
export interface EpicSnapshot {
  view: EpicView;
  stamps: Record<IssueKey, string>;
  readAllAt: number;
}

const HEADS = "refs/heads/";

/** Reads an epic from the forge. Markers and claims are read each time, and a story only if it may have changed. */
export class EpicReader {
  private readonly connection: Connection;
  private readonly epic: Pick<EpicView, "epic" | "trunk" | "graph">;
  private readonly known = new Map<IssueKey, { story: StoryView; stamp: string }>();
  private readAllAt = Date.now();

  constructor(connection: Connection, epic: { epic: IssueKey; trunk: string; graph: Graph }) {
    this.connection = connection;
    this.epic = epic;
  }

  /** Goes on from what another reader saw, which may have been on another machine. */
  static resume(connection: Connection, { view: { epic, trunk, graph, stories }, stamps, readAllAt }: EpicSnapshot) {
    const reader = new EpicReader(connection, { epic, trunk, graph });
    for (const key of storiesOf(graph)) {
      const [story, stamp] = [stories[key], stamps[key]];
      if (story && stamp) reader.known.set(key, { story, stamp });
    }
    reader.readAllAt = readAllAt;
    return reader;
  }

  /** `view` is the last that it read. */
  snapshot(view: EpicView): EpicSnapshot {
    const stamps = Object.fromEntries([...this.known].map(([key, { stamp }]) => [key, stamp]));
    return { view, stamps, readAllAt: this.readAllAt };
  }

  get graph(): Graph {
    return this.epic.graph;
  }

  /** Milliseconds since it last read every story. */
  get age(): number {
    return Date.now() - this.readAllAt;
  }

  forget(...stories: IssueKey[]): void {
    for (const story of stories) this.known.delete(story);
  }

  /** A merged story stays merged, so it is not read again. */
  forgetAll(): void {
    for (const [key, { story }] of this.known) if (story.pull?.state !== "merged") this.known.delete(key);
    this.readAllAt = Date.now();
  }

  async read(): Promise<EpicView> {
    const { epic, graph } = this.epic;
    // The marker first: whatever it says of a label was written after that label.
    const comments = await this.connection.tracker.comments(epic);
    const marker = readMarker(comments, "state", epic);
    const walking = readMarker(comments, "bprop", epic)?.ejected;
    const record: EpicRecord | undefined = marker && {
      stories: marker.stories,
      labelled: marker.labelled && mapValues(marker.labelled, (stories) => stories.map(keyOf)),
      spent: marker.spent ?? {},
      maxCost: marker.max_cost,
      maxTokens: marker.max_tokens,
      tokens: marker.tokens,
      closed: marker.closed?.map(keyOf),
    };
    const refs = await this.connection.remote.list(`${HEADS}*`, "refs/pawl/*");
    const claims = await findClaims(this.connection, refs, storiesOf(graph));
    const stampOf = (story: IssueKey) =>
      `${record?.stories[story]} ${claims.get(story)?.holder?.nonce} ${claims.get(story)?.isLive}`;
    const changed = storiesOf(graph).filter((story) => this.known.get(story)?.stamp !== stampOf(story));

    const stories: Record<IssueKey, StoryView> = {};
    for (const key of storiesOf(graph)) {
      const known = changed.includes(key) ? undefined : this.known.get(key)?.story;
      const story = known ?? {
        ...(await this.readIssue(key, claims.get(key))),
        ...(await this.readWork(key, refs, record)),
      };
      this.known.set(key, { story, stamp: stampOf(key) });
      const tokens = Math.max(story.tokens ?? 0, record?.tokens?.[key] ?? 0);
      stories[key] = { ...story, usd: Math.max(story.usd, record?.spent[key] ?? 0), tokens };
    }
    return { ...this.epic, stories, record, walking: walking === undefined ? undefined : keyOf(walking) };
  }

  write({ stories, labelled, closed, spent, tokens, maxCost, maxTokens }: EpicRecord): Promise<void> {
    const { epic } = this.epic;
    return putMarker(this.connection.tracker, epic, "state", {
      ...{ epic, stories, spent, tokens, max_cost: maxCost, max_tokens: maxTokens, updated_at: markerTime(Date.now()) },
      closed: closed?.map(String),
      labelled: labelled && mapValues(labelled, (keys) => keys.map(String)),
    });
  }

  private async readWork(key: IssueKey, refs: Refs, record: EpicRecord | undefined): Promise<Work> {
    // maverick records no branch, so one is known by its name. On a story that nobody began, it is a person's.
    const isBegun = (record?.stories[key] ?? "pending") !== "pending";
    const isIts = (ref: string) => ref === recordRef(key) || (isBegun && isBranchOf(key, ref.slice(HEADS.length)));
    const {
      branch,
      pull,
      verified,
      tokens,
      usd = 0,
    } = Object.keys(refs).some(isIts) ? await readStory(this.connection, refs, key) : {};
    return { branch, pull, verified, usd, tokens };
  }

  private async readIssue(key: IssueKey, found: FoundClaim | undefined): Promise<Omit<StoryView, keyof Work>> {
    const { tracker } = this.connection;
    const { title, isOpen, labels, url } = await storyIssue(tracker, this.epic.epic, key);
    const story = { title, isOpen, labels, ...(typeof this.epic.epic === "string" && { url }) };
    if (found?.isLive) return { ...story, claim: { state: "live", isThisClone: found.isThisClone } };
    if (!found && !labels.includes(IN_PROGRESS)) return story;
    const state = (await maverickOn(tracker, key)) ? "live" : "stale";
    return { ...story, claim: { state, isThisClone: state === "stale" && found?.isThisClone === true } };
  }
}

const mapValues = <From, To>(record: Record<string, From>, map: (value: From) => To): Record<string, To> =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value)]));
