import { JsonDocument } from "./json/document.ts";
import { MarkdownDocument } from "./markdown/document.ts";
import { checkBytes, type PlanDocument, type PlanSource } from "./source.ts";

export type { PlanDocument, PlanSource };

export const isPipeline = (path: string): boolean => /\.ya?ml$/i.test(path);

let pipelines: typeof import("./pipeline.ts") | undefined;

/** A pipeline needs yaml and zod, which would take a quarter of the time of any other plan's `status`. */
export async function loadReadersFor(...paths: string[]): Promise<void> {
  if (paths.some(isPipeline)) pipelines ??= await import("./pipeline.ts");
}

/** Reads a plan in whichever dialect its content shows. Whoever finds a plan calls `loadReadersFor`. */
export function readPlan(text: string, source: PlanSource): PlanDocument {
  checkBytes(source.path, Buffer.byteLength(text));
  if (pipelines && isPipeline(source.path)) return pipelines.readPipeline(text, source.path);
  // The name counts only so that damaged JSON is reported as such, and not as markdown with no tasks.
  const isJson = /^\s*\{\s*["}]/.test(text) || /\.json(?:#|$)/i.test(source.path);
  return isJson ? new JsonDocument(text, source) : new MarkdownDocument(text, source);
}
