const GREETING_MS = 2000;
/** A call may first recompile the project, and then evaluate for 30 seconds. */
const TOOL_MS = 90_000;

type Result = { protocolVersion?: unknown; content?: unknown; isError?: unknown };

export async function answers(url: string): Promise<boolean> {
  const greeting = { protocolVersion: "2025-03-26", capabilities: {}, clientInfo: { name: "pawl", version: "1" } };
  return (await request(url, "initialize", greeting, GREETING_MS))?.protocolVersion !== undefined;
}

export async function callTool(
  url: string,
  name: string,
  args: object,
): Promise<{ text: string; isError: boolean } | undefined> {
  const result = await request(url, "tools/call", { name, arguments: args }, TOOL_MS);
  if (!Array.isArray(result?.content)) return undefined;
  return { text: result.content.map((part) => part?.text ?? "").join("\n"), isError: result.isError === true };
}

/** Tidewave keeps no session and replies in plain JSON, so a call is one POST. */
async function request(url: string, method: string, params: object, ms: number): Promise<Result | undefined> {
  try {
    const response = await fetch(url, {
      method: "POST",
      headers: { "content-type": "application/json", accept: "application/json, text/event-stream" },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
      redirect: "error",
      signal: AbortSignal.timeout(ms),
    });
    return ((await response.json()) as { result?: Result }).result;
  } catch {
    return undefined;
  }
}
