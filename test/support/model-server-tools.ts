const SHELLS = ["Bash", "bash", "exec_command", "run_shell_command"];
const WRITERS = ["Write", "write", "write_file"];

/** The tools that a request offers, in any wire format. */
export function offeredTools(body) {
  const flatten = (tool) => tool.functionDeclarations ?? tool.tools?.flatMap(flatten) ?? [tool];
  const inline = Array.isArray(body.input) ? body.input.flatMap((item) => item.tools ?? []) : [];
  return [...(body.tools ?? []), ...inline].flatMap(flatten);
}

/** Turns a step into a call of this agent's own tool for it. If none is offered, the model tries its luck. */
export function toolCall({ tool, shell, write }, tools) {
  if (shell) return shellCall(shell, tools);
  return write ? writeCall(write, tools) : tool;
}

function shellCall(command, tools) {
  const codex = { cmd: command, yield_time_ms: 30_000 };
  if (isCodeMode(tools)) return script("exec_command", codex);
  const name =
    find(tools, SHELLS)?.name ?? likelyName(tools, { read: "bash", read_file: "run_shell_command" }) ?? "Bash";
  return { name, input: name === "exec_command" ? codex : { command, description: "Scripted" } };
}

function writeCall({ path, content }, tools) {
  const lines = content.replace(/\n$/, "").split("\n");
  const patch = [
    "*** Begin Patch",
    `*** Add File: ${path}`,
    ...lines.map((line) => `+${line}`),
    "*** End Patch\n",
  ].join("\n");
  if (isCodeMode(tools)) return script("apply_patch", patch);
  if (find(tools, ["exec_command"])) return shellCall(`apply_patch <<'PATCH'\n${patch}PATCH`, tools);

  const name = find(tools, WRITERS)?.name ?? likelyName(tools, { read: "write", read_file: "write_file" }) ?? "Write";
  const model = find(tools, [name, "read"]);
  const fields = (model?.input_schema ?? model?.parameters ?? model?.parametersJsonSchema)?.properties ?? {};
  const key = ["filePath", "path"].find((field) => field in fields) ?? "file_path";
  return { name, input: { [key]: path, content } };
}

const find = (tools, names) => names.map((name) => tools.find((tool) => tool.name === name)).find(Boolean);

/** An agent is known by what it calls its tool for reading. */
const likelyName = (tools, byReader) => byReader[find(tools, Object.keys(byReader))?.name];

/** With its default model, Codex offers one JavaScript tool that wraps the rest. */
const isCodeMode = (tools) => find(tools, ["exec"])?.type === "custom" && !find(tools, ["exec_command"]);

const script = (tool, input) => ({ name: "exec", input: `text(await tools.${tool}(${JSON.stringify(input)}))` });
