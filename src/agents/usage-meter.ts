import type { Usage } from "../core/agent.ts";
import type { AgentEvent } from "./adapter.ts";
import { costOf, type PriceList } from "./prices.ts";
import { sum, usageOf } from "./usage.ts";

type Count = { usage: Usage; model?: string };

/** Adds up what one call has used. */
export class UsageMeter {
  #model?: string;
  #running: Count[] = [];
  #billed: Count[] = [];
  #cost: Count[] = [];

  constructor(model?: string) {
    this.#model = model;
  }

  take(event: AgentEvent): void {
    if (event.type === "model") this.#model = event.name;
    if (event.type === "cost") this.#cost = [{ usage: usageOf({ usd: event.usd }) }];
    if (event.type === "used") this.#running.push({ usage: event.usage, model: this.#model });
    if (event.type === "billed") {
      this.#billed.push({ usage: event.usage, model: this.#model });
      this.#running = [];
    }
  }

  /** With the agent's own figure for the cost if it gave one, and otherwise an estimate from `prices`. */
  total(prices?: PriceList): Usage | undefined {
    const counts = [...this.#billed, ...this.#running, ...this.#cost];
    if (counts.length === 0) return undefined;
    const total = sum(counts.map(({ usage }) => usage));
    if (total.usd !== undefined) return total;
    const costs = counts.flatMap(({ usage, model }) => {
      const price = prices?.(model);
      return price ? costOf(usage, price) : [];
    });
    return costs.length === 0 ? total : { ...total, usd: costs.reduce((all, usd) => all + usd), estimated: true };
  }
}
