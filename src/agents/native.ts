import { randomUUID } from "node:crypto";
import { mkdir, rename, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { accessOf } from "./access.ts";
import type { Adapter, AgentEvent, AgentHost, Context } from "./adapter.ts";
import type { Agent, AgentSpec } from "./agent.ts";
import { runAgentProcess } from "./driver.ts";
import { inspect, installFix } from "./inspect.ts";
import { followSessionLog } from "./session-log.ts";
import { asPlainPrompt } from "./wording.ts";

/** An agent that pawl knows by name, through its own CLI. */
export function nativeAgent(adapter: Adapter, spec: AgentSpec, host: AgentHost): Agent {
  const misconfigured = `Correct \`model\` or \`args\` under \`agent:\` in pawl.yaml, or the settings of ${adapter.name}.`;
  return {
    name: adapter.name,
    resumes: true,
    reportsCost: adapter.reportsCost,
    inspect: () => inspect(adapter, spec, host),
    async call(request) {
      const { cwd, maxUsd, idleMs, commandTimeoutMs, hook } = request;
      const { args = [], allow = [], price } = spec;
      const model = request.model ?? spec.model;
      const resume = request.resume?.session;
      const env = { ...host.env, ...request.env };
      const { files = {}, ...launch } = adapter.launch({
        ...{ cwd, maxUsd, idleMs, commandTimeoutMs, hook, model, resume, args, allow, env },
        readOnly: request.role !== "work",
        sandboxTemp: host.supervisor.sandbox?.temp,
        dir: host.dir,
      });
      for (const [path, content] of Object.entries(files)) await writeWhole(path, content);
      const withLogged = adapter.sessionLog ? followSessionLog(adapter.sessionLog(env), resume) : undefined;
      return runAgentProcess(
        {
          ...launch,
          ...{ model, price, reportsCost: adapter.reportsCost },
          command: adapter.name,
          access: accessOf(adapter.state(env, host.dir), args),
          stdin: asPlainPrompt(request.prompt),
          maxRetries: adapter.boundsRetries ? Number.POSITIVE_INFINITY : undefined,
          finishesByExit: adapter.finishesByExit,
          fixes: { login: adapter.login, "missing-program": installFix(adapter), misconfigured },
          pieceIn: adapter.pieceIn && ((line) => pieceIn(adapter, line)),
          read(line, stream, context) {
            const events = readLine(adapter, line, stream, context);
            return withLogged?.(events) ?? events;
          },
          readLast: () => withLogged?.([]) ?? [],
        },
        request,
        host,
      );
    },
  };
}

/** A line that is not JSON, or not of the shape that the adapter knows, says nothing. */
export function readLine(adapter: Adapter, line: string, stream: "stdout" | "stderr", context: Context): AgentEvent[] {
  try {
    return stream === "stdout"
      ? adapter.read(JSON.parse(line) as never, context)
      : (adapter.readStderr?.(line, context) ?? []);
  } catch {
    return [];
  }
}

function pieceIn(adapter: Adapter, line: string): string | undefined {
  try {
    return adapter.pieceIn?.(JSON.parse(line) as never);
  } catch {
    return undefined;
  }
}

/** Another call may be reading the same policy, and must never see half of it. */
async function writeWhole(path: string, content: string): Promise<void> {
  const draft = `${path}.${randomUUID()}`;
  await mkdir(dirname(path), { recursive: true });
  await writeFile(draft, content);
  await rename(draft, path);
}
