import { JsonDocument } from "./json/document.ts";
import { MarkdownDocument } from "./markdown/document.ts";
import { readPipeline } from "./pipeline.ts";
import { checkBytes, type PlanDocument, type PlanSource } from "./source.ts";

export type { PlanDocument, PlanSource };

export const isPipeline = (path: string): boolean => /\.ya?ml$/i.test(path);

/** Reads a plan in whichever dialect its content shows. */
export function readPlan(text: string, source: PlanSource): PlanDocument {
  checkBytes(source.path, Buffer.byteLength(text));
  if (isPipeline(source.path)) return readPipeline(text, source.path);
  // The name counts only so that damaged JSON is reported as such, and not as markdown with no tasks.
  const isJson = /^\s*\{\s*["}]/.test(text) || /\.json$/i.test(source.path);
  return isJson ? new JsonDocument(text, source) : new MarkdownDocument(text, source);
}
