import type { Notice } from "./notice.ts";

/** A notice as it is sent. */
export type Message = Omit<Notice, "key"> & { plan: string; root: string };
