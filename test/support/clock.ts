import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { scratch } from "./scratch.ts";

/** A step that lets two minutes pass on the clock of a pawl that has a `fastClock`. */
export const later = 'touch "$FAST_FORWARD"; while [ -e "$FAST_FORWARD" ]; do sleep 0.05; done';

/** Give pawl the `nodeArgs` and `env`. Then `forward()`, or the step `later`, takes it past a limit of a minute. */
export function fastClock() {
  const request = join(scratch(), "forward");
  return {
    nodeArgs: ["--import", fileURLToPath(new URL("fast-forward.mjs", import.meta.url))],
    env: { FAST_FORWARD: request },
    forward: () => writeFileSync(request, ""),
  };
}
