import type { Block } from "./events.ts";

/** An agent that asks has not failed, so its question is no dead end, and its work waits for the answer. */
export const isQuestion = (block: Block | undefined): boolean => block?.cause === "asked" && block.reason.includes("?");
