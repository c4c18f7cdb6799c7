import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { RequestHandlerExtra } from "@modelcontextprotocol/sdk/shared/protocol.js";
import type { CallToolResult, ServerNotification, ServerRequest } from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod";
import { PawlError } from "../core/errors.ts";
import { secretMask } from "../system/secrets.ts";
import { McpTools } from "./tools.ts";

const INSTRUCTIONS = `pawl takes you through a plan one task at a time. Call next_task, do that task, then call submit.
pawl runs the checks and ticks the box. Do not tick boxes or commit yourself, and edit files only while you hold a task.`;

const HEARTBEAT_MS = 5000;
const mask = secretMask(process.env);
const plan = z.string().optional().describe("The plan's file. Default: the most recent unfinished plan.");
const readOnly = { readOnlyHint: true };

/** Serves one client over stdio. When it goes away, an open task is left as after Ctrl-C. */
export async function serve(version: string): Promise<void> {
  const tools = new McpTools();
  const server = new McpServer({ name: "pawl", version }, { instructions: INSTRUCTIONS });

  server.registerTool(
    "status",
    {
      description: "The plan's verdict and the state of each task, as JSON.",
      inputSchema: { plan },
      annotations: readOnly,
    },
    (input, call) => answer(call, () => tools.status(input.plan)),
  );
  server.registerTool(
    "next_task",
    {
      description: "Starts the next task, and gives its instructions. If a task is open, gives that one again.",
      inputSchema: { plan },
    },
    (input, call) => answer(call, () => tools.next(input.plan)),
  );
  server.registerTool(
    "submit",
    {
      description: "Submits the open task. pawl runs the checks, and either ticks it or gives back the first error.",
      inputSchema: {
        note: z.string().default("").describe("One line for later tasks. For NEEDS, the id of the task to wait for."),
        signal: z.enum(["DONE", "UNCHANGED", "RED", "NEEDS"]).default("DONE").describe("As the instructions explain."),
      },
    },
    ({ signal, note }, call) => answer(call, () => tools.submit({ kind: signal, text: note })),
  );
  server.registerTool(
    "block",
    {
      description: "Reports that the open task cannot be done. Its work is set aside.",
      inputSchema: { reason: z.string().min(1) },
    },
    ({ reason }, call) => answer(call, () => tools.submit({ kind: "BLOCKED", text: reason })),
  );
  server.registerTool(
    "prove",
    {
      description:
        "Runs the checks on the change in the working tree, and says which tests fail without it and whether the old tests hold, as JSON. It needs no plan. Edit no file until it returns.",
      inputSchema: {
        base: z.string().optional().describe("The branch or commit before the change. Default: the default branch."),
      },
    },
    ({ base }, call) => answer(call, () => tools.prove(base, call.signal)),
  );
  server.registerTool(
    "dead_end",
    {
      description: "Records an approach that failed, so that no later attempt repeats it.",
      inputSchema: { tried: z.string().min(1), why: z.string().min(1), plan },
    },
    (input, call) => answer(call, () => tools.noteDeadEnd(mask(input.tried), mask(input.why), input.plan)),
  );
  server.registerTool(
    "search_solutions",
    {
      description: "Searches the project's solved problems, in .claude/solutions/.",
      inputSchema: { query: z.string().min(1).describe("An error, or a few words.") },
      annotations: readOnly,
    },
    ({ query }, call) => answer(call, () => tools.search(query)),
  );

  await server.connect(new StdioServerTransport());
  await new Promise((gone) => {
    process.stdin.once("close", gone).once("end", gone);
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, gone);
  });
  await tools.close();
  await server.close();
}

async function answer(
  call: RequestHandlerExtra<ServerRequest, ServerNotification>,
  act: () => Promise<string>,
): Promise<CallToolResult> {
  // Checks can outlast a client's time-out, which progress resets.
  const progressToken = call._meta?.progressToken;
  let progress = 0;
  const heartbeat = setInterval(() => {
    if (progressToken === undefined) return;
    call
      .sendNotification({ method: "notifications/progress", params: { progressToken, progress: ++progress } })
      .catch(() => {});
  }, HEARTBEAT_MS);
  try {
    return { content: [{ type: "text", text: mask(await act()) }] };
  } catch (error) {
    if (!(error instanceof PawlError)) throw error;
    return { isError: true, content: [{ type: "text", text: mask([error.message, ...error.hints].join("\n")) }] };
  } finally {
    clearInterval(heartbeat);
  }
}
