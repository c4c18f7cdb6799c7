import { mkdirSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { lacks } from "./programs.ts";
import { cleanEnv, writeFiles } from "./scratch.ts";

const KEY = "dummy-key-for-the-scripted-model";
const folderOf = (name) => (["copilot", "qwen"].includes(name) ? "more-clis" : "clis");
const programOf = (name) => fileURLToPath(new URL(`../${folderOf(name)}/node_modules/.bin/${name}`, import.meta.url));

/** With Node's usual settings, a third of a short run goes on collecting garbage and optimising code. */
const SHORT_RUN = `--max-semi-space-size=128 --require ${JSON.stringify(fileURLToPath(new URL("short-run.cjs", import.meta.url)))}`;

/** What points each CLI at the scripted model, and keeps it from calling anywhere else. */
const SETUPS = {
  claude: (url, { subscription }) => ({
    env: {
      ANTHROPIC_BASE_URL: url,
      [subscription ? "CLAUDE_CODE_OAUTH_TOKEN" : "ANTHROPIC_API_KEY"]: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_AUTOUPDATER: "1",
      // Or its first turn goes ahead without a server that is slow to start.
      CLAUDE_CODE_MCP_STARTUP_WAIT_MS: "120000",
    },
  }),

  codex: (url) => ({
    env: { SCRIPTED_API_KEY: KEY },
    files: {
      ".codex/config.toml": `model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features.plugins = false
features.apps = false

[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
env_key = "SCRIPTED_API_KEY"
wire_api = "responses"
`,
    },
  }),

  pi: (url) => ({
    env: { PI_OFFLINE: "1", PI_TELEMETRY: "0", NODE_OPTIONS: SHORT_RUN },
    files: {
      ".pi/agent/settings.json": JSON.stringify({ defaultProvider: "scripted", defaultModel: "scripted" }),
      ".pi/agent/models.json": JSON.stringify({
        providers: {
          scripted: {
            baseUrl: url,
            api: "anthropic-messages",
            apiKey: KEY,
            models: [{ id: "scripted", cost: { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 0 } }],
          },
        },
      }),
    },
  }),

  gemini: (url, { tries, isOneProcess }) => ({
    env: {
      GEMINI_API_KEY: KEY,
      GOOGLE_GEMINI_BASE_URL: url,
      NODE_OPTIONS: SHORT_RUN,
      // It starts a second copy of itself with a larger heap, which only the tests of ending it need.
      ...(isOneProcess && { GEMINI_CLI_NO_RELAUNCH: "1" }),
    },
    files: {
      ".gemini/settings.json": JSON.stringify({
        model: { name: "gemini-2.5-pro" },
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false, maxAttempts: tries },
      }),
    },
  }),

  copilot: (url) => ({
    env: {
      COPILOT_OFFLINE: "true",
      COPILOT_AUTO_UPDATE: "false",
      COPILOT_PROVIDER_BASE_URL: url,
      COPILOT_PROVIDER_TYPE: "anthropic",
      COPILOT_PROVIDER_API_KEY: KEY,
      COPILOT_MODEL: "claude-sonnet-4-5",
    },
  }),

  qwen: (url) => ({
    env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY, ANTHROPIC_MODEL: "claude-sonnet-4-5" },
    files: {
      ".qwen/settings.json": JSON.stringify({
        security: { auth: { selectedType: "anthropic" } },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        general: { enableAutoUpdate: false },
        memory: { enableManagedAutoMemory: false },
      }),
    },
  }),

  opencode: (url, { home }) => ({
    env: {
      // Reading its own list of every provider's models, and optimising the code that does so, is half of its start.
      OPENCODE_MODELS_PATH: join(home, ".config/opencode/no-models.json"),
      BUN_JSC_useFTLJIT: "0",
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      // It installs its plugin package in the background whenever it starts.
      npm_config_offline: "true",
    },
    files: {
      ".config/opencode/no-models.json": "{}",
      ".config/opencode/opencode.json": JSON.stringify({
        $schema: "https://opencode.ai/config.json",
        model: "scripted/scripted",
        enabled_providers: ["scripted"],
        share: "disabled",
        provider: {
          scripted: {
            npm: "@ai-sdk/anthropic",
            options: { baseURL: `${url}/v1`, apiKey: KEY },
            models: { scripted: { cost: { input: 3, output: 15 }, limit: { context: 200_000, output: 8000 } } },
          },
        },
      }),
    },
  }),
};

/**
 * One of the CLIs in test/clis, set up in a scratch home to talk to `model`. It is the only agent on the PATH.
 * To have a second one beside it, pass the first one's `env`. The other options are for one CLI each: see its setup.
 */
export function realAgent(name, model, { env: base = cleanEnv(), ...options } = {}) {
  const { env, files = {} } = SETUPS[name](model.url, { ...options, home: base.HOME });
  const bin = join(base.HOME, `bin-${name}`);
  writeFiles(base.HOME, files);
  mkdirSync(bin);
  symlinkSync(programOf(name), join(bin, name));
  return { env: { ...base, ...env, PATH: bin + delimiter + base.PATH }, spec: { name } };
}

/** For `describe.skipIf(lacksAgent("claude"))`. `npm ci` in test/clis installs them. */
export const lacksAgent = (name) => lacks(programOf(name));
