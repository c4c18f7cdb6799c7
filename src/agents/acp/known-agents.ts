import type { AcpAgentName } from "../agent.ts";

/** An agent that pawl knows by name, and drives through the Agent Client Protocol. */
export interface KnownAcpAgent {
  argv: string[];
  install: string;
  login: string;
  /** The folders that it writes, from the user's home. */
  state: string[];
  /** The variables that may hold its login. `anyProvider` adds the keys of the well-known providers. */
  variables: string[];
  anyProvider?: boolean;
  /** It reports a failed request as text of the reply. */
  repliesWithNotices?: boolean;
  /** The version that the tests drive. Without one, it was never run with pawl. */
  tested?: string;
  /** Whether that version reports tokens. */
  tokens?: "always" | "never";
}

export const KNOWN_ACP_AGENTS: Record<AcpAgentName, KnownAcpAgent> = {
  copilot: {
    argv: ["copilot", "--acp"],
    install: "Install it with `npm install -g @github/copilot`",
    login: "Run `copilot login`, or set COPILOT_GITHUB_TOKEN. pawl withholds GH_TOKEN and GITHUB_TOKEN from agents.",
    state: [".copilot", process.platform === "darwin" ? "Library/Caches/copilot" : ".cache/copilot"],
    variables: ["COPILOT_*"],
    repliesWithNotices: true,
    tested: "1.0.102",
    tokens: "always",
  },
  cursor: {
    argv: ["cursor-agent", "acp"],
    install: "Install Cursor's CLI, from https://cursor.com/cli",
    login: "Run `cursor-agent login`, or set CURSOR_API_KEY.",
    state: [".cursor", ".config/cursor"],
    variables: ["CURSOR_*"],
  },
  qwen: {
    argv: ["qwen", "--acp"],
    install: "Install it with `npm install -g @qwen-code/qwen-code`",
    login: "Run `qwen` and then /auth.",
    state: [".qwen"],
    variables: ["QWEN_*", "DASHSCOPE_*"],
    anyProvider: true,
    tested: "0.15.10",
    tokens: "never",
  },
  kilo: {
    argv: ["kilo", "acp"],
    install: "Install it with `npm install -g @kilocode/cli`",
    login: "Run `kilo auth login`.",
    state: [".config/kilo", ".cache/kilo", ".local/share/kilo", ".local/state/kilo"],
    variables: ["KILO_*"],
    anyProvider: true,
  },
  cline: {
    argv: ["cline", "--acp"],
    install: "Install it with `npm install -g cline`",
    login: "Run `cline auth`.",
    state: [".cline"],
    variables: ["CLINE_*"],
    anyProvider: true,
  },
  goose: {
    argv: ["goose", "acp"],
    install: "Install goose, from https://github.com/block/goose",
    login: "Run `goose configure`.",
    state: [".config/goose", ".local/share/goose", ".local/state/goose"],
    variables: ["GOOSE_*"],
    anyProvider: true,
  },
  kimi: {
    argv: ["kimi", "acp"],
    install: "Install Kimi CLI, from https://github.com/MoonshotAI/kimi-cli",
    login: "Run `kimi` and then /login.",
    state: [".kimi"],
    variables: ["KIMI_*", "MOONSHOT_*"],
  },
  vibe: {
    argv: ["vibe-acp"],
    install: "Install Mistral Vibe, from https://github.com/mistralai/mistral-vibe",
    login: "Run `vibe` and give it a key, or set MISTRAL_API_KEY.",
    state: [".vibe"],
    variables: ["VIBE_*", "MISTRAL_*"],
  },
  auggie: {
    argv: ["auggie", "--acp"],
    install: "Install it with `npm install -g @augmentcode/auggie`",
    login: "Run `auggie login`.",
    state: [".augment"],
    variables: ["AUGMENT_*"],
  },
};
