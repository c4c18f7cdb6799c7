// What the command, the workflows and the workers say to each other. All of it enters a workflow's history, so it is a
// stored format, and it holds no secret, transcript or diff.
import type { EpicStatus } from "../core/epic/status.ts";
import type { EpicRun, EpicView, Start, StoryResult } from "../core/epic/view.ts";
import type { ErrorKind } from "../core/errors.ts";
import type { IssueKey } from "../core/issue-key.ts";
import type { EpicOptions } from "../delivery/epic/options.ts";
import type { EpicSnapshot } from "../delivery/epic/reader.ts";

export const FLAGS = [
  "agent",
  "jobs",
  "tries",
  "merge",
  "yes",
  "maxCost",
  "maxTokens",
  "until",
  "sandbox",
  "maxRetries",
  "maxBlockers",
  "maxCycles",
  "skipBlockers",
  "allowRed",
  "knownRed",
  "acceptChanges",
] as const;

export type Flags = Pick<EpicOptions, (typeof FLAGS)[number]>;

/** The workflows and the forge's activities share the repository's queue. Stories have their own, which a worker can leave. */
export const storyQueue = (queue: string): string => `${queue}/stories`;

export interface Opened {
  title: string;
  url: string;
  /** In milliseconds, as the worker that opened the epic has them. */
  timing: { lease: number; poll: number };
  /** Forge writes an hour. */
  pace?: number;
  sighting: EpicSnapshot;
}

export interface StoryRun {
  /** The id of the epic's workflow, and of the story's. */
  parent: string;
  id: string;
  view: EpicView;
  start: Start;
  flags: Flags;
  lease: number;
}

/** `turn` is the story's result. With none, the story was not taken or was handed back, and may be started again. */
export interface StoryReport {
  turn?: StoryResult;
  note?: string;
  writes?: number;
}

/** `id` makes it safe to repeat. */
export interface StoryDecision {
  id: string;
  kind: "approve" | "retry" | "skip";
  story: IssueKey;
  hint?: string;
}

export interface Activities {
  open(epic: IssueKey, maxCost: number | undefined, maxTokens?: number): Promise<Opened>;
  /** `syncForge`. */
  survey(last: EpicSnapshot, run: EpicRun, changed: IssueKey[]): Promise<EpicSnapshot>;
  /** `behind`: the stories that are labelled as blocked by the one decided on. */
  relay(decision: StoryDecision, behind: IssueKey[]): Promise<void>;
  story(job: StoryRun): Promise<StoryReport>;
}

export interface Progress {
  /** Missing until a worker has read the epic. */
  status?: EpicStatus;
  /** Those in force, from every command that has attached. */
  flags?: Flags;
  /** The latest ones, numbered from the workflow's start. */
  notes: { number: number; issue?: IssueKey; message: string }[];
  /** How many stories wait for a worker, and how many have one. */
  queued: number;
  begun: number;
  error?: { kind: ErrorKind; message: string; hints: string[] };
}

/** The type of the failure of an activity that met an outage at the forge. Any other type is an `ErrorKind`. */
export const FORGE_DOWN = "forge-down";
