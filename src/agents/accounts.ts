import type { Account } from "./adapter.ts";

export const apiKeys = (...variables: string[]): Account[] =>
  variables.map((variable) => ({ variable, billing: `the API key in ${variable}` }));

/** For agents that serve many providers, where the model decides which of the logins is used. */
export const providerAccounts = (agent: string, file: string): Account[] => [
  {
    file,
    holds: /"type":\s*"oauth"/,
    billing: `the subscription that ${agent} is logged in to, if it serves the model`,
  },
  { file, holds: /"type":\s*"api/, billing: `the API key that ${agent} has stored, if it serves the model` },
  ...["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY", "OPENROUTER_API_KEY"].map((variable) => ({
    variable,
    billing: `the API key in ${variable}, if it serves the model`,
  })),
];
