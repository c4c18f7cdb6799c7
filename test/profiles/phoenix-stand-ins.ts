import { execFile } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { cleanEnv, scratch } from "../support/scratch.ts";
import { mixFile, TOOLCHAINS, under } from "./projects.ts";

// Ecto, Credo and Tidewave come from Hex, which the tests do not use. These follow their documented behaviour.

const fixture = (name) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));

/** A mix.exs whose dependencies are local stand-ins, and those stand-ins. Real Mix builds and runs them. */
export const withStandIns = (...names) =>
  Object.assign(
    { "mix.exs": mixFile("shop", `deps: [${names.map((name) => `{:${name}, path: "vendor/${name}"}`).join(", ")}]`) },
    ...names.map((name) =>
      under(`vendor/${name}`, {
        "mix.exs": mixFile(name),
        "lib/tasks.ex": readFileSync(fixture(`${name}.ex`), "utf8"),
      }),
    ),
  );

export const schemaFile = (name, fields, required = []) => `defmodule Shop.${name} do
  use Ecto.Schema

  @required_fields ~w(${required.join(" ")})a

  schema "${name.toLowerCase()}s" do
${fields.map((field) => `    field(:${field})`).join("\n")}
  end
end
`;

/**
 * Tidewave's MCP endpoint, on a port of its own. `project_eval` runs real Elixir in `root`, beside a stand-in repo.
 * The app's log is the file `log`, one entry a line, and the repo notes what it is asked in the file `database`.
 */
export async function tidewaveStandIn(root) {
  const dir = scratch();
  const [log, database] = [join(dir, "log"), join(dir, "database")];
  const linesOf = (path) => (existsSync(path) ? readFileSync(path, "utf8").split("\n").slice(0, -1) : []);
  const env = cleanEnv({ ...TOOLCHAINS, DATABASE: database });
  const replies = new Map();

  const evaluate = (code) =>
    new Promise((resolve) =>
      execFile("elixir", [fixture("running_app.exs"), code], { cwd: root, env }, (_, out, err) => resolve(out || err)),
    );
  const tools = {
    get_logs: ({ tail, level }) =>
      tail === undefined
        ? undefined
        : linesOf(log)
            .slice(-1024)
            .filter((line) => !level || line.includes(`[${level}]`))
            .slice(-tail)
            .join("\n"),
    // Starting Elixir is slow, so code that cannot touch the repo is evaluated once.
    project_eval: ({ code }) =>
      code.includes("repo") ? evaluate(code) : replies.set(code, replies.get(code) ?? evaluate(code)).get(code),
  };

  const server = createServer(async (request, response) => {
    const refusal =
      request.url !== "/tidewave/mcp" ? 404 : request.headers.origin ? 403 : request.method !== "POST" && 405;
    if (refusal) return void response.writeHead(refusal).end();
    const { id, method, params } = await json(request);
    const text = method === "tools/call" ? await tools[params.name]?.(params.arguments) : undefined;
    const result =
      method === "initialize"
        ? { protocolVersion: "2025-03-26" }
        : { content: [{ type: "text", text: text ?? "Invalid arguments" }], isError: text === undefined };
    response.end(JSON.stringify({ jsonrpc: "2.0", id, result }));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const stop = () => void server.close().closeAllConnections();
  onTestFinished(stop);
  const { port } = server.address();
  return { port, url: `http://127.0.0.1:${port}/tidewave/mcp`, log, stop, statements: () => linesOf(database) };
}
