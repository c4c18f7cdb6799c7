import { join } from "node:path";
import { userFolders } from "../../system/environment.ts";
import type { Environment } from "../../system/supervisor-types.ts";
import { googleCloudLogin } from "../access.ts";
import { apiKeys } from "../accounts.ts";
import type { Adapter, AgentEvent, Call, Context, KindsByCode, Launch } from "../adapter.ts";
import { option } from "../arguments.ts";
import { classify } from "../classify.ts";
import { usageOf } from "../usage.ts";
import { denialOf, describeTool } from "../wording.ts";
import { geminiSessionLog } from "./gemini-session-log.ts";

type Line =
  | { type: "init"; session_id: string; model: string }
  | { type: "message"; role: string; content: string }
  | { type: "tool_use"; tool_id: string; tool_name: string; parameters: unknown }
  | { type: "tool_result"; tool_id: string; error?: Problem }
  | { type: "error"; severity: string; message: string }
  | {
      type: "result";
      status: string;
      error?: Problem;
      stats?: Tokens & { models?: Record<string, Tokens> };
    };

type Tokens = Partial<Record<"input" | "cached" | "output_tokens" | "total_tokens", number>>;

interface Problem {
  type: string;
  message: string;
}

const KINDS: KindsByCode = { FatalTurnLimitedError: "out-of-turns", FatalAuthenticationError: "login" };

// Its own plan mode is not read-only: the model may leave it. The priorities put the user's rules above WORK,
// and below READ_ONLY.
const WORK = `[[rule]]
toolName = ["write_file", "replace", "run_shell_command"]
decision = "allow"
allowRedirection = true
priority = 0
`;
const READ_ONLY = `[[rule]]
toolName = "*"
decision = "deny"
priority = 998

[[rule]]
toolName = ["read_file", "read_many_files", "list_directory", "glob", "grep_search"]
decision = "allow"
priority = 999
`;

const folderOf = (env: Environment) => join(env.GEMINI_CLI_HOME ?? userFolders(env).home, ".gemini");

export const gemini: Adapter<Line> = {
  name: "gemini",
  package: "@google/gemini-cli",
  tested: "0.72.0",
  reportsCost: false,
  login: "Run `gemini` and sign in, or set a valid GEMINI_API_KEY.",
  accounts(env) {
    const file = join(folderOf(env), "settings.json");
    return [
      {
        file,
        holds: /"oauth-personal"/,
        billing: "the subscription of the Google account that Gemini is signed in to",
      },
      { file, holds: /"vertex-ai"/, billing: "your Google Vertex AI account" },
      ...apiKeys("GEMINI_API_KEY", "GOOGLE_API_KEY"),
      { file, holds: /"gemini-api-key"/, billing: "the API key that Gemini has stored" },
    ];
  },
  state(env) {
    const { home } = userFolders(env);
    const folder = folderOf(env);
    return {
      write: [`${folder}/`, ...(env.GOOGLE_CLOUD_PROJECT ? googleCloudLogin(env, home) : [])],
      env: ["GEMINI_*", "GOOGLE_API_KEY", "GOOGLE_APPLICATION_CREDENTIALS"],
      settings: [join(folder, "settings.json")],
    };
  },
  modelSetting: /"model":\s*\{[^}]*"name":\s*"([^"]+)/,
  sessionLog: (env) => geminiSessionLog(folderOf(env)),
  launch,
  read,
  pieceIn: (line) => (line.type === "message" && line.role === "assistant" ? line.content : undefined),
  readStderr: (line, context) =>
    /^Attempt \d+ failed/.test(line)
      ? [{ type: "retrying", failure: classify(line, context, { otherwise: "outage" }) }]
      : [],
};

function launch({ readOnly, resume, model, args, env, dir }: Call): Launch {
  const policy = join(dir, readOnly ? "gemini-read-only.toml" : "gemini-work.toml");
  const home = env.GEMINI_CLI_HOME ?? env.HOME;
  return {
    files: { [policy]: readOnly ? READ_ONLY : WORK },
    args: [
      ...["--output-format", "stream-json", "--skip-trust"],
      // Naming any policy turns off the user's own folder of them, so that is named too.
      ...["--policy", policy, ...option("--policy", home && join(home, ".gemini/policies"))],
      ...option("--resume", resume),
      ...args,
      ...option("--model", model),
    ],
  };
}

function read(line: Line, context: Context): AgentEvent[] {
  switch (line.type) {
    case "init":
      return [
        { type: "session", id: line.session_id },
        { type: "model", name: line.model },
      ];
    case "message":
      return [line.role === "assistant" ? { type: "text", text: line.content, continues: true } : { type: "asking" }];
    case "tool_use":
      return [
        // What it said before a tool is not its reply.
        { type: "text", text: "" },
        { type: "tool-started", id: line.tool_id, text: describeTool(line.tool_name, line.parameters) },
      ];
    case "tool_result":
      return [{ type: "tool-ended", id: line.tool_id }, ...readDenial(line.tool_id, line.error)];
    case "error":
      return line.severity === "error" ? [{ type: "retrying", failure: readProblem(line, context) }] : [];
    case "result": {
      const { status, error, stats } = line;
      const byModel = Object.entries(stats?.models ?? {});
      const bill = byModel.flatMap(([name, tokens]): AgentEvent[] => [{ type: "model", name }, billed(tokens)]);
      if (bill.length === 0) bill.push(billed(stats));
      if (status === "success") return [...bill, { type: "finished" }];
      return error ? [...bill, { type: "failed", failure: readProblem(error, context) }] : bill;
    }
    default:
      return [];
  }
}

/** Thinking is paid for as output, and shows only in the total. */
const billed = ({
  input = 0,
  cached = 0,
  output_tokens: said = 0,
  total_tokens: total = 0,
}: Tokens = {}): AgentEvent => ({
  type: "billed",
  usage: usageOf({ input, cached, output: Math.max(said, total - input - cached) }),
});

function readProblem({ type, message }: Problem, context: Context) {
  // Its messages leave out the status, so a failed request that nothing else explains is taken for an outage.
  const otherwise = /^\[API Error|transient API issue/.test(message) ? "outage" : undefined;
  return classify(message, context, { kind: KINDS[type], otherwise });
}

/** A tool that the policy denies outright is not even offered, so a call of it is "not registered". */
function readDenial(id: string, error?: Problem): AgentEvent[] {
  const tool = id.split("__")[0] ?? id;
  const denied =
    error?.type === "policy_violation" || (error?.type === "tool_not_registered" && WORK.includes(`"${tool}"`));
  return denied
    ? [{ type: "denied", denial: denialOf("gemini", tool, ["--policy", "a-file-that-allows-it.toml"]) }]
    : [];
}
