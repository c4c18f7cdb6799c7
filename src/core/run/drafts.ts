import type { Permission } from "../plan.ts";
import type { Finding } from "../replies.ts";

/** What `pawl full` was asked for. */
export interface Brief {
  /** Missing when it was given a plan, which it then neither discovers nor plans. */
  feature?: string;
  branch?: string;
}

/** The two drafts that a person must approve, by the role that writes each. */
export type Drafted = "discover" | "plan";

/** What a read-only role wrote, and pawl saves. */
export type AgentDocument =
  | { kind: "discover"; text: string; size: Size }
  | { kind: "plan"; text: string }
  | { kind: "solution"; text: string; path: string }
  | { kind: "review"; findings: Finding[] };

export interface Size {
  complexity: string;
  depth: string;
}

export interface Draft {
  state: "due" | "waiting" | "approved";
  /** False where a person wrote the plan. */
  isAgents: boolean;
  /** What a person said on sending it back, oldest first. */
  comments: string[];
}

export interface Lifecycle extends Brief {
  discover: Draft;
  plan: Draft;
  size?: Size;
  /** A paper that is in the ledger and not yet in its file. */
  unsaved?: AgentDocument;
  /** The `Allow:` lines that the planner wrote, by task, until a person approves them. */
  unapproved: Map<string, Permission[]>;
  /** The final gate's checks have passed since the last review. */
  reviewOwed: boolean;
  lesson?: { path: string } | { skipped: string };
}

export const DRAFTS: readonly Drafted[] = ["discover", "plan"];
