import type { Denial } from "../core/agent.ts";

/** Agents run a prompt that starts with `/` or `!` as a command of their own. */
export const asPlainPrompt = (prompt: string): string => (/^\s*[/!]/.test(prompt) ? `Task:\n${prompt}` : prompt);

/** The command, path or address in a tool's input. */
export function targetOf(input: unknown): string | undefined {
  const fields: Record<string, unknown> = Object(input);
  const target = ["command", "file_path", "filePath", "notebook_path", "path", "pattern", "url"]
    .map((key) => fields[key])
    .find(Boolean);
  return typeof target === "string" ? target : undefined;
}

/** One tool call, as a line of activity. */
export const describeTool = (name: string | undefined, input: unknown): string =>
  `${name ?? "tool"} ${targetOf(input) ?? ""}`;

export const denialOf = (agent: string, tool: string, args: string[]): Denial => ({
  tool,
  fix: `Allow ${tool} in pawl.yaml: agent: { name: ${agent}, args: [${args.map((arg) => JSON.stringify(arg)).join(", ")}] }`,
});
