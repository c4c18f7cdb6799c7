import { PawlError } from "../core/errors.ts";
import { secretMask } from "../system/secrets.ts";
import type { Environment } from "../system/supervisor-types.ts";
import type { DoctorFinding } from "./doctor-finding.ts";

/** Finds the repository with the token, and changes nothing. A problem is only a warning, since a plan can run without a forge. */
export async function examineForge(cwd: string, env: Environment): Promise<DoctorFinding> {
  try {
    const { forge } = await (await import("../forge/connect.ts")).connect({ cwd, env });
    const text = `${forge.repo}, whose default branch is ${await forge.defaultBranch()}`;
    return { subject: "forge", level: "fine", text };
  } catch (error) {
    if (!(error instanceof PawlError)) throw error;
    return { subject: "forge", level: "warning", text: secretMask(env)(error.message), fixes: error.hints };
  }
}
