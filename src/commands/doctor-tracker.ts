import { openTracker } from "../forge/open-tracker.ts";
import type { TrackerSettings } from "../settings/tracker.ts";
import type { Environment } from "../system/supervisor-types.ts";
import type { DoctorFinding } from "./doctor-finding.ts";

/** Signs in, and writes nothing. */
export async function examineTracker(settings: TrackerSettings, env: Environment): Promise<DoctorFinding> {
  const tracker = await openTracker({ settings, env, backoffMs: 0 });
  return { subject: "tracker", level: "fine", text: `${tracker.name}, as ${await tracker.account()}` };
}
