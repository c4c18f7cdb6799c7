import type { Usage } from "./agent.ts";

/** The limits on what may be spent: by a call, a plan, an issue or an epic. */
export interface Budget {
  /** US dollars. */
  maxCost?: number;
  maxTokens?: number;
}

export interface Spend {
  usd: number;
  tokens: number;
}

export const NO_SPEND: Spend = { usd: 0, tokens: 0 };

/** Every token counts, cached ones too. */
export const spendOf = ({ input, cached, output, usd = 0 }: Usage): Spend => ({ usd, tokens: input + cached + output });

export const totalSpend = (spends: readonly Spend[]): Spend =>
  spends.reduce((sum, { usd, tokens }) => ({ usd: sum.usd + usd, tokens: sum.tokens + tokens }), NO_SPEND);

/** Why nothing more may be spent, if that is so. `spender` starts the sentence: "The plan". */
export function overBudget(
  { maxCost, maxTokens }: Budget,
  { usd, tokens }: Spend,
  spender: string,
): { reason: string; hint: string } | undefined {
  if (maxCost !== undefined && usd >= maxCost) {
    const reason = `${spender} has cost $${usd.toFixed(2)}, and its limit is $${maxCost.toFixed(2)}.`;
    return { reason, hint: "To go on, give a higher --max-cost." };
  }
  if (maxTokens !== undefined && tokens >= maxTokens) {
    const [used, limit] = [tokens, maxTokens].map((count) => Math.round(count).toLocaleString("en"));
    const reason = `${spender} has used ${used} tokens, and its limit is ${limit}.`;
    return { reason, hint: "To go on, give a higher --max-tokens." };
  }
  return undefined;
}

/** What is left, or an equal share of it for each of several that spend at once. */
export const remaining = ({ maxCost, maxTokens }: Budget, { usd, tokens }: Spend, shares = 1): Budget => ({
  maxCost: maxCost === undefined ? undefined : Math.max(maxCost - usd, 0) / shares,
  maxTokens: maxTokens === undefined ? undefined : Math.ceil(Math.max(maxTokens - tokens, 0) / shares),
});
