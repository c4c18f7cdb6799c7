import type { OwnTracker } from "./tracker.ts";
import type { TrackerAccess } from "./tracker-client.ts";

/** Loads only the client that the settings name. It sends no request. */
export async function openTracker(access: TrackerAccess): Promise<OwnTracker> {
  return access.settings.kind === "linear"
    ? (await import("./linear/tracker.ts")).linear(access)
    : (await import("./jira/tracker.ts")).jira(access);
}
