import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { shellWord } from "../core/run/retry-strategy.ts";
import { findProgram } from "../system/environment.ts";
import type { Access } from "../system/supervisor-types.ts";
import type { AgentHost } from "./adapter.ts";
import type { Agent } from "./agent.ts";
import { runAgentProcess } from "./driver.ts";

/** Any program that reads a prompt on stdin and prints its reply. */
export function commandAgent(
  argv: readonly string[],
  model: string | undefined,
  access: Access,
  host: AgentHost,
): Agent {
  const { name, command, args, isInstalled, fix } = ownProgram(argv, host);
  return {
    name,
    resumes: false,
    reportsCost: false,
    inspect: async () =>
      isInstalled() ? { installed: true, warnings: [], metering: { tokens: "never" } } : { installed: false, fix },
    call: (request) =>
      runAgentProcess(
        {
          ...{ command, args, access },
          env: { PAWL_MODEL: request.model ?? model },
          stdin: request.prompt,
          fixes: { "missing-program": fix },
          finishesByExit: true,
          read: (line, stream) => (stream === "stdout" ? [{ type: "text", text: `${line}\n`, continues: true }] : []),
        },
        request,
        host,
      ),
  };
}

/** A program that the settings name. A relative path is from the repository root, wherever the agent works. */
export function ownProgram([program = "", ...args]: readonly string[], { env, root }: AgentHost) {
  const path = resolve(root, program);
  const command = program.includes("/") ? path : program;
  const fix = fixFor(program, path);
  const isInstalled = () => findProgram(program, env, root) !== undefined;
  return { name: basename(program), command, args, isInstalled, fix };
}

function fixFor(program: string, path: string): string {
  if (existsSync(path)) {
    return program.includes("/")
      ? `Make it executable: chmod +x ${shellWord(program)}`
      : `A bare name is looked for on the PATH. For the file in the repository, write ./${program} in pawl.yaml.`;
  }
  return program.includes(" ")
    ? `Give the program and each argument as an item of its own in pawl.yaml: [${program.split(/ +/).join(", ")}]`
    : `Install ${program}, or correct \`agent:\` in pawl.yaml.`;
}
