import { relative, resolve } from "node:path";
import type { Denial } from "../../core/agent.ts";
import { denialOf, targetOf } from "../wording.ts";

const EDITORS = ["Write", "Edit", "NotebookEdit"];
/** A dotted file or folder that a shell command writes to, which is the kind that Claude Code protects. */
const PROTECTED_IN_COMMAND = /(?:>|\btee(?: -a)?)\s*["']?((?:[\w./-]*\/)?\.[\w-][\w./-]*)/;

/**
 * No rule lets Claude Code write `.npmrc`, `.husky/` and the like: only a person may, or a hook in a person's place.
 * This one approves the paths in the agent's `allow`, and leaves every other request to be denied.
 */
export const APPROVER = `import { resolve } from "node:path";
import { json } from "node:stream/consumers";
const [root, ...allowed] = process.argv.slice(2, -1);
const { tool_name: tool, tool_input: input } = await json(process.stdin);
const file = ${JSON.stringify(EDITORS)}.includes(tool) && (input.file_path ?? input.notebook_path);
const path = tool === "Bash" ? ${PROTECTED_IN_COMMAND}.exec(input.command)?.[1] : file;
if (path && allowed.some((each) => (resolve(root, path) + "/").startsWith(resolve(root, each) + "/"))) {
  const hookSpecificOutput = { hookEventName: "PermissionRequest", decision: { behavior: "allow" } };
  console.log(JSON.stringify({ hookSpecificOutput }));
}
`;

export function claudeDenial(tool: string, input: unknown, reason: string | undefined, cwd = "/"): Denial {
  const target = targetOf(input);
  if (reason === "rule") {
    return { tool, target, fix: "A rule in Claude Code's settings, or in its `args`, denies it. Remove that rule." };
  }
  const file = EDITORS.includes(tool) ? target : tool === "Bash" && PROTECTED_IN_COMMAND.exec(target ?? "")?.[1];
  if (!file) return { ...denialOf("claude", tool, ["--allowedTools", tool]), ...(target && { target }) };
  const inside = relative(cwd, resolve(cwd, file));
  const path = inside.startsWith("../") ? resolve(cwd, file) : inside;
  const fix = `Allow it in pawl.yaml: agent: { name: claude, allow: [${JSON.stringify(path)}] }`;
  return { tool, target: path, fix };
}
