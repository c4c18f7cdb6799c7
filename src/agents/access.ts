import { readIfPresent } from "../system/disk.ts";
import type { Access, Environment } from "../system/supervisor-types.ts";

/** What an agent keeps outside the workspace, and so needs in the sandbox. */
export interface AgentState extends Access {
  /** Its settings files. A variable that they name is its own, as the key of a provider that the user added is. */
  settings?: string[];
}

/** For an agent that serves any provider, and for one that pawl does not know. */
export const PROVIDER_KEYS = [
  ...["ANTHROPIC_*", "CLAUDE_CODE_OAUTH_TOKEN", "OPENAI_*", "AZURE_OPENAI_*", "GEMINI_*", "GOOGLE_API_KEY"],
  ...["GOOGLE_GENERATIVE_AI_API_KEY", "OPENROUTER_*", "AI_GATEWAY_API_KEY", "AWS_BEARER_TOKEN_BEDROCK", "MISTRAL_*"],
  ...["XAI_*", "GROQ_*", "DEEPSEEK_*", "CEREBRAS_*", "MOONSHOT_*", "ZAI_*", "TOGETHER_*", "FIREWORKS_*"],
];

export function accessOf({ settings = [], ...access }: AgentState, args: readonly string[]): Access {
  const text = [...settings.map(readIfPresent), ...args].join("\n");
  return { ...access, env: [...(access.env ?? []), ...(text.match(/\b[A-Z][A-Z\d]*_\w+/g) ?? [])] };
}

/** The credentials for Vertex AI. They are the user's own for all of Google Cloud, so only an agent that uses it gets them. */
export const googleCloudLogin = (env: Environment, home: string): string[] => [
  env.CLOUDSDK_CONFIG ?? `${home}/.config/gcloud`,
  ...[env.GOOGLE_APPLICATION_CREDENTIALS ?? []].flat(),
];
