import type { WorkOptions } from "../../runner/start/options.ts";

export interface PlanDeliveryOptions extends WorkOptions {
  /** Takes the plan to a pull request that has passed CI. */
  pr?: boolean;
  /** What that pull request aims at. Default: the branch that the plan was started on, or the repository's default. */
  base?: string;
  /** Called with a line on what was done at the forge. */
  onNote?(text: string): void;
}
