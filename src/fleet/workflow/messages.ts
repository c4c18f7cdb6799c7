import { defineQuery, defineSignal, defineUpdate } from "@temporalio/workflow";
import type { Flags, Progress, Ruling, TurnReport } from "../protocol.ts";

export const progress = defineQuery<Progress>("progress");
export const attach = defineSignal<[Flags]>("attach");
export const rule = defineSignal<[Ruling]>("rule");
export const stop = defineSignal("stop");
export const turnEnded = defineSignal<[id: string, story: number, report: TurnReport]>("turnEnded");
/** Gives whether the epic's cost limit is reached. */
export const cost = defineUpdate<boolean, [story: number, usd: number]>("cost");
