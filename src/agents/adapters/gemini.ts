import { join } from "node:path";
import { userFolders } from "../../system/environment.ts";
import type { Environment } from "../../system/supervisor-types.ts";
import { googleCloudLogin } from "../access.ts";
import { apiKeys } from "../accounts.ts";
import type { Adapter, Call, Launch } from "../adapter.ts";
import { option } from "../arguments.ts";
import { classify } from "../classify.ts";
import { type GeminiLine, readGemini, WORK_TOOLS } from "./gemini-events.ts";
import { geminiSessionLog } from "./gemini-session-log.ts";

// Its own plan mode is not read-only: the model may leave it. The priorities put the user's rules above WORK,
// and below READ_ONLY.
const WORK = `[[rule]]
toolName = ${JSON.stringify(WORK_TOOLS)}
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

export const gemini: Adapter<GeminiLine> = {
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
  read: readGemini,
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
