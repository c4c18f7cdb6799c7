import type { AgentSpec } from "../../agents/agent.ts";

/** An entry of `routes:` in the settings. Its key is the route's name and default tag. */
export interface RouteSetting {
  tags?: string[];
  keywords?: string[];
  brief?: string;
  verify?: string[];
  agent?: AgentSpec;
  model?: string;
}

export interface Route {
  name: string;
  brief: string;
  /** Extra verification in prose, for the worker and the reviewer. */
  checklist: string[];
  /** Extra shell commands that judge the task. */
  verify: string[];
  /** The detected affected tests run after the task, and do not wait for the end of its phase. */
  testsAtOnce?: boolean;
  agent?: AgentSpec;
  model?: string;
}

export type RouteRow = Route & { tags: string[]; keywords: string[] };
