import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { writeHookContext } from "../../src/checks/guard/hook-context.ts";
import { BUILT_IN } from "../../src/checks/rules/built-in.ts";
import { distFile } from "../support/built.ts";
import { cleanEnv, gitRepo } from "../support/scratch.ts";

export const PLAN = ".claude/plans/demo/plan.md";

export const contextFor = (root, more = {}) => ({
  ...{ root, planPath: PLAN, protectedPaths: ["pawl.yaml"], checks: [], rules: BUILT_IN },
  standing: "Task T2 is open.",
  ...more,
});

/** Runs the built hook as an agent would. */
export function runHook(event, input, { root, env }) {
  return spawnSync(process.execPath, [distFile("hook.js"), event], { cwd: root, env, input, encoding: "utf8" });
}

/** A repository whose hooks can be called. With `context: null`, no run holds it. */
export function hooked({ context = {}, files = {}, env = {} } = {}) {
  const repo = gitRepo({ [PLAN]: "- [ ] Do it\n", "pawl.yaml": "", ...files }, cleanEnv(env));
  if (context) writeHookContext(join(repo.root, ".git"), contextFor(repo.root, context));
  let calls = 0;
  const send = (event, fields) => {
    const input = JSON.stringify({ session_id: "s", cwd: repo.root, tool_use_id: `call${calls++}`, ...fields });
    const { status, stdout, stderr } = runHook(event, input, repo);
    if (status !== 0 || stderr) throw new Error(`The hook failed: ${stderr}`);
    const answer = stdout ? JSON.parse(stdout).hookSpecificOutput : {};
    return answer.permissionDecision === "deny" ? answer.permissionDecisionReason : answer.additionalContext;
  };
  return {
    ...repo,
    send,
    before: (call) => send("PreToolUse", call),
    after: (call) => send("PostToolUse", call),
    failed: (call, error = "Exit code 1\nError: no luck") => send("PostToolUseFailure", { ...call, error }),
  };
}

export const bash = (command) => ({ tool_name: "Bash", tool_input: { command } });
export const tool = (name, path) => ({ tool_name: name, tool_input: { file_path: path } });
