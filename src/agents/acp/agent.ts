import { PassThrough, Readable } from "node:stream";
import type { AnyMessage, SessionNotification } from "@agentclientprotocol/sdk/unstable";
import type { Access } from "../../system/supervisor-types.ts";
import type { AgentEvent, AgentHost } from "../adapter.ts";
import type { Agent, AgentReport, AgentRequest, AgentResult, AgentSpec } from "../agent.ts";
import { ownProgram } from "../command.ts";
import { runAgentProcess } from "../driver.ts";
import { meteringOf } from "../inspect.ts";
import { converse } from "./conversation.ts";
import type { KnownAcpAgent } from "./known-agents.ts";
import { noticeReader } from "./notices.ts";
import { pieceIn, readUpdate } from "./updates.ts";

/** Any program that speaks the Agent Client Protocol on stdio. */
export function acpAgent(
  argv: readonly string[],
  spec: AgentSpec,
  access: Access,
  host: AgentHost,
  known?: KnownAcpAgent,
): Agent {
  const { model, price } = spec;
  const { command, args, isInstalled, ...program } = ownProgram(argv, host);
  const name = "name" in spec ? spec.name : program.name;
  const fix = known ? `${known.install}, or choose another agent with --agent.` : program.fix;
  const login = known?.login ?? `Run ${name} by hand and log in, or set its API key.`;

  async function inspect(): Promise<AgentReport> {
    if (!isInstalled()) return { installed: false, fix };
    const untested = `${name} is not tested with pawl. It is started as: ${argv.join(" ")}`;
    return {
      installed: true,
      warnings: known && !known.tested ? [untested] : [],
      metering: { ...(await meteringOf(model, spec)), tokens: known?.tokens ?? "unknown" },
    };
  }

  async function call(request: AgentRequest): Promise<AgentResult> {
    const stdin = new PassThrough();
    const incoming = new PassThrough({ objectMode: true });
    const writable = new WritableStream<AnyMessage>({
      write: (message) => void stdin.write(`${JSON.stringify(message)}\n`),
    });
    const readable = Readable.toWeb(incoming) as ReadableStream<AnyMessage>;
    const turn = { prompted: false };
    const translate = known?.repliesWithNotices ? noticeReader() : (event: AgentEvent) => [event];
    try {
      return await runAgentProcess(
        {
          ...{ command, args, stdin, access, price, model: request.model ?? model },
          fixes: { "missing-program": fix, login },
          pieceIn(line) {
            const message = parse(line);
            return message && "params" in message ? pieceIn(message.params as SessionNotification) : undefined;
          },
          attach(emit, context) {
            const asked = { ...request, model: request.model ?? model };
            const take = (event: AgentEvent) => translate(event, context()).forEach(emit);
            void converse({ readable, writable }, asked, turn, take, context).finally(() => stdin.end());
          },
          read(line, stream, context): AgentEvent[] {
            const message = stream === "stdout" ? parse(line) : undefined;
            if (!message) return [];
            // Updates are read here, as the SDK prints an error for one that it does not know.
            // Those before the prompt replay the session's history.
            if ("method" in message && !("id" in message)) {
              const isNews = turn.prompted && message.method === "session/update";
              const events = isNews ? readUpdate(message.params as SessionNotification | undefined, context) : [];
              return events.flatMap((event) => translate(event, context));
            }
            incoming.write(message);
            return [];
          },
        },
        request,
        host,
      );
    } finally {
      incoming.end();
    }
  }

  // Whether it reports a cost shows only once it has.
  return { name, resumes: true, reportsCost: false, inspect, call };
}

function parse(line: string): AnyMessage | undefined {
  try {
    const message = JSON.parse(line);
    return message.jsonrpc === "2.0" ? message : undefined;
  } catch {
    return undefined;
  }
}
