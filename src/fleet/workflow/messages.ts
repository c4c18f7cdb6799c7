import { defineQuery, defineSignal, defineUpdate } from "@temporalio/workflow";
import type { IssueKey } from "../../core/issue-key.ts";
import type { Flags, Progress, StoryDecision, StoryReport } from "../protocol.ts";

// The quoted names are in Temporal's histories, and never change.
export const progress = defineQuery<Progress>("progress");
export const attach = defineSignal<[Flags]>("attach");
export const decide = defineSignal<[StoryDecision]>("rule");
export const stop = defineSignal("stop");
export const storyEnded = defineSignal<[id: string, story: IssueKey, report: StoryReport]>("turnEnded");
/** Gives whether the epic's budget is spent. */
export const cost = defineUpdate<boolean, [story: IssueKey, usd: number, tokens?: number]>("cost");
