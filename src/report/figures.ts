import type { Usage } from "../core/agent.ts";
import type { Budget } from "../core/budget.ts";
import { count } from "../core/count.ts";
import type { LineCount } from "../core/file-diff.ts";

export function duration(ms: number): string {
  if (ms > 0 && ms < 1000) return `${Math.round(ms)}ms`;
  const seconds = Math.round(ms / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const parts = hours > 0 ? [`${hours}h`, `${minutes}m`] : [`${minutes}m`, `${seconds % 60}s`];
  return parts.filter((part) => !part.startsWith("0")).join(" ") || "0s";
}

/** An estimate, with no more precision than it has. */
export function roughly(ms: number): string {
  if (ms < 45_000) return "under a minute";
  const step = ms < 20 * 60_000 ? 60_000 : 5 * 60_000;
  return `about ${duration(Math.round(ms / step) * step)}`;
}

export const dollars = (usd: number): string => `$${usd.toFixed(usd > 0 && usd < 0.1 ? 3 : 2)}`;

export function size(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), 3);
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${["bytes", "kB", "MB", "GB"][power]}`;
}

export function lineChanges(files: LineCount[]): string {
  const total = (side: "added" | "removed") => files.reduce((sum, file) => sum + file[side], 0);
  return `+${total("added")} −${total("removed")}`;
}

export const diffSize = (files: LineCount[]): string => `${lineChanges(files)} in ${count(files.length, "file")}`;

const tokensText = (tokens: number) => `${tokens.toLocaleString("en", { notation: "compact" })} tokens`;

export const budgetText = ({ maxCost, maxTokens }: Budget): string =>
  [maxCost !== undefined && dollars(maxCost), maxTokens !== undefined && tokensText(maxTokens)]
    .filter(Boolean)
    .join(", ") || "no cost limit";

/** Empty when no agent reported any. */
export function spending({ input, cached, output, usd, estimated }: Usage): string {
  const tokens = input + cached + output;
  return [usd !== undefined && `${dollars(usd)}${estimated ? " (estimated)" : ""}`, tokens > 0 && tokensText(tokens)]
    .filter(Boolean)
    .join(", ");
}
