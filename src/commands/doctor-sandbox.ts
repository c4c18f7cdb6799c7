import { PawlError } from "../core/errors.ts";
import { sandboxIfWanted } from "../runner/start/open-sandbox.ts";
import type { Sandbox } from "../system/supervisor-types.ts";
import type { DoctorFinding } from "./doctor-finding.ts";

/** Tries the sandbox for real, whether or not it is on. It is given, still open, only if it is on and works. */
export async function examineSandbox(
  project: Parameters<typeof sandboxIfWanted>[0],
): Promise<{ finding: DoctorFinding; works: boolean; sandbox?: Sandbox }> {
  const subject = "sandbox";
  const isOn = Boolean(project.settings.sandbox);
  try {
    const sandbox = await sandboxIfWanted(project, true);
    if (isOn) return { finding: { subject, level: "fine", text: `on, with ${sandbox?.name}` }, works: true, sandbox };
    sandbox?.close();
    const text = `off. ${sandbox?.name} works here, so \`sandbox: true\` in pawl.yaml would confine agents and checks`;
    return { finding: { subject, level: "fine", text }, works: true };
  } catch (error) {
    if (!(error instanceof PawlError)) throw error;
    const finding: DoctorFinding = isOn
      ? { subject, level: "fault", text: error.message, fixes: error.hints }
      : { subject, level: "fine", text: `off. ${error.message}` };
    return { finding, works: false };
  }
}
