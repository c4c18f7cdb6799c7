import { defineQuery, defineSignal, defineUpdate } from "@temporalio/workflow";
import type { Flags, Progress, StoryDecision, StoryReport } from "../protocol.ts";

// The quoted names are in Temporal's histories, and never change.
export const progress = defineQuery<Progress>("progress");
export const attach = defineSignal<[Flags]>("attach");
export const decide = defineSignal<[StoryDecision]>("rule");
export const stop = defineSignal("stop");
export const storyEnded = defineSignal<[id: string, story: number, report: StoryReport]>("turnEnded");
/** Gives whether the epic's budget is spent. */
export const cost = defineUpdate<boolean, [story: number, usd: number, tokens?: number]>("cost");
