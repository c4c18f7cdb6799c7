import { PassThrough, Readable } from "node:stream";
import type { AnyMessage, SessionNotification } from "@agentclientprotocol/sdk/unstable";
import type { AgentEvent, AgentHost } from "../adapter.ts";
import type { Agent, AgentRequest, AgentResult } from "../agent.ts";
import { ownProgram } from "../command.ts";
import { runAgentProcess } from "../driver.ts";
import { converse } from "./conversation.ts";
import { pieceIn, readUpdate } from "./updates.ts";

/** Any program that speaks the Agent Client Protocol on stdio. */
export function acpAgent(argv: readonly string[], model: string | undefined, host: AgentHost): Agent {
  const { name, command, args, inspect, fix } = ownProgram(argv, host);

  async function call(request: AgentRequest): Promise<AgentResult> {
    const stdin = new PassThrough();
    const incoming = new PassThrough({ objectMode: true });
    const writable = new WritableStream<AnyMessage>({
      write: (message) => void stdin.write(`${JSON.stringify(message)}\n`),
    });
    const readable = Readable.toWeb(incoming) as ReadableStream<AnyMessage>;
    const turn = { prompted: false };
    try {
      return await runAgentProcess(
        {
          ...{ command, args, stdin },
          fixes: { "missing-program": fix, login: `Run ${name} by hand and log in, or set its API key.` },
          pieceIn(line) {
            const message = parse(line);
            return message && "params" in message ? pieceIn(message.params as SessionNotification) : undefined;
          },
          attach(emit, context) {
            const asked = { ...request, model: request.model ?? model };
            void converse({ readable, writable }, asked, turn, emit, context).finally(() => stdin.end());
          },
          read(line, stream, context): AgentEvent[] {
            const message = stream === "stdout" ? parse(line) : undefined;
            if (!message) return [];
            // Updates are read here, as the SDK prints an error for one that it does not know.
            // Those before the prompt replay the session's history.
            if ("method" in message && !("id" in message)) {
              const isNews = turn.prompted && message.method === "session/update";
              return isNews ? readUpdate(message.params as SessionNotification | undefined, context) : [];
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
