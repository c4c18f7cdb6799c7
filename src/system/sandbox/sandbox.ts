import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PawlError } from "../../core/errors.ts";
import { findProgram, userFolders } from "../environment.ts";
import { direct } from "../launcher.ts";
import { type RefusedWrite, refusedWriteIn } from "../refused-write.ts";
import type { Environment, Sandbox } from "../supervisor-types.ts";
import { bubblewrap } from "./bubblewrap.ts";
import { withheldVariables } from "./credentials.ts";
import { type SandboxOptions, sandboxPolicy } from "./policy.ts";
import { type Backend, isWithin, modeOf, realPathOf } from "./rules.ts";
import { seatbelt } from "./seatbelt.ts";

const OR_WITHOUT = "Or run unconfined: set `sandbox: false` in pawl.yaml, or start a run with --no-sandbox.";

/** Tries the sandbox first, and throws with the fix if it does not confine. The supervisor that is given it closes it. */
export async function openSandbox(options: SandboxOptions): Promise<Sandbox> {
  const { env, repository, settings } = options;
  const backend = process.platform === "darwin" ? seatbelt : bubblewrap;
  const program = findProgram(backend.program, env, "/");
  if (!program) {
    const message = `The sandbox needs ${backend.name}, which is not installed.`;
    throw new PawlError("waiting", message, ...backend.fixes(), OR_WITHOUT);
  }
  const temp = realpathSync(mkdtempSync(join(env.TMPDIR || tmpdir(), "pawl-")));
  const close = () => removeTemp(temp);
  let rulesFor: ReturnType<typeof sandboxPolicy>;
  try {
    await assertConfines(backend, program, temp);
    rulesFor = sandboxPolicy(options, temp);
  } catch (error) {
    close();
    throw error;
  }

  const { home } = userFolders(env);
  return {
    name: backend.name,
    temp,
    close,
    confine({ cwd, env: given, access }) {
      const withheld = withheldVariables(given, [...settings.env, ...(access?.env ?? [])]);
      return {
        prefix: [program, ...backend.args(rulesFor(cwd, access))],
        env: { ...Object.fromEntries(withheld.map((name) => [name, undefined])), ...tempVariables(temp, given) },
      };
    },
    refusalIn(text, { cwd, access }) {
      const refused = refusedWriteIn(text, cwd, (path) => modeOf(rulesFor(cwd, access), realPathOf(path)) !== "write");
      return refused && { path: refused.path, fix: fixFor(refused, repository.commonDir, home) };
    },
  };
}

function fixFor({ path, needs }: RefusedWrite, commonDir: string, home: string): string {
  if (isWithin(realPathOf(path), commonDir)) {
    return "Git's folder is read-only in the sandbox, and pawl makes the commits. Do this step in `setup`, or outside pawl.";
  }
  const short = isWithin(needs, home) ? `~${needs.slice(home.length)}` : needs;
  const setting = `add to pawl.yaml: sandbox: { write: [${JSON.stringify(short)}] }`;
  return isWithin(home, needs)
    ? `Have it write to the workspace or $TMPDIR instead. Or, to open your whole home folder, ${setting}`
    : `To allow it, ${setting}`;
}

/** A folder that cannot be removed, such as a read-only module cache, is the system's to clear. */
function removeTemp(temp: string): void {
  try {
    rmSync(temp, { recursive: true, force: true });
  } catch {}
}

async function assertConfines(backend: Backend, program: string, temp: string): Promise<void> {
  // Both are within `temp`, since what is beside it may be the sandbox's own to write, as /dev/shm is.
  const [inside, outside] = [mkdtempSync(join(temp, "inside-")), join(temp, "outside")];
  const script = ': > "$0/probe" && ! (: > "$1") 2>/dev/null && echo confined';
  const args = [...backend.args([{ path: inside, mode: "write" }]), "/bin/sh", "-c", script, inside, outside];
  const { stdout, stderr } = await direct({ PATH: "/usr/bin:/bin" })(program, { args, cwd: "/", env: {} });
  rmSync(inside, { recursive: true });
  if (stdout.toString() === "confined\n") return;
  const error = stderr.toString().trim() || `${backend.name} did not refuse a write outside it.`;
  throw new PawlError("waiting", `The sandbox cannot start: ${error}`, ...backend.fixes(error), OR_WITHOUT);
}

const tempVariables = (temp: string, { JAVA_TOOL_OPTIONS: java }: Environment): Environment => ({
  ...{ TMPDIR: temp, TMP: temp, TEMP: temp },
  // These two pay no heed to TMPDIR.
  TMPPREFIX: join(temp, "zsh"),
  JAVA_TOOL_OPTIONS: `"-Djava.io.tmpdir=${temp}" ${java ?? ""}`.trim(),
});
