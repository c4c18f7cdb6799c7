import type { Usage } from "../core/agent.ts";

/** US dollars for a million tokens. */
export interface Price {
  input: number;
  /** Default: as `input`. */
  cached?: number;
  output: number;
}

export type PriceList = (model: string | undefined) => Price | undefined;

/** So few that no surcharge for a long request applies. Agents report totals, from which that cannot be known. */
const SAMPLE = 1000;

/** The table that is bundled with pawl. It takes tens of milliseconds to load, and never uses the network. */
export async function loadPrices(own?: Price): Promise<PriceList> {
  if (own) return () => own;
  const { calcPrice } = await import("@pydantic/genai-prices");
  const known = new Map<string, Price | undefined>();

  function lookUp(model: string): Price | undefined {
    const rate = (usage: Record<string, number>) => {
      const price = calcPrice(usage, model)?.total_price;
      return price === undefined ? undefined : (price * 1e6) / SAMPLE;
    };
    const [input, output] = [rate({ input_tokens: SAMPLE }), rate({ output_tokens: SAMPLE })];
    if (input === undefined || output === undefined) return undefined;
    return { input, cached: rate({ input_tokens: SAMPLE, cache_read_tokens: SAMPLE }), output };
  }

  return (model) => {
    if (model === undefined) return undefined;
    // Agents that serve many providers put the provider before the model.
    if (!known.has(model)) known.set(model, lookUp(model.slice(model.lastIndexOf("/") + 1)));
    return known.get(model);
  };
}

export const costOf = (usage: Usage, { input, cached = input, output }: Price): number =>
  (usage.input * input + usage.cached * cached + usage.output * output) / 1e6;
