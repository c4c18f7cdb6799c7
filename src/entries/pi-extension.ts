// pi loads this into its own process. It does for pi what settings do for the other agents.
import { type Pi, serveHooks } from "../agents/pi-extension/hooks.ts";
import { withoutLongWaits } from "../agents/pi-extension/waits.ts";

export default function pawl(pi: Pi): void {
  globalThis.fetch = withoutLongWaits(globalThis.fetch, console.error);
  if (process.env.PAWL_HOOK) serveHooks(pi, JSON.parse(process.env.PAWL_HOOK));
}
