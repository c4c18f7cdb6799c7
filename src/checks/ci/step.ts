import { statSync } from "node:fs";
import { join } from "node:path";
import { parseDocument } from "yaml";
import { readIfPresent } from "../../system/disk.ts";

/** A shell script that CI runs on an ordinary change, and whose failure fails the job. */
export interface CiStep {
  /** The file that defines it, from the repository root. */
  file: string;
  /** The step's own name, or its job's. */
  title: string;
  script: string;
  /** Where it runs, from the repository root. */
  dir: string;
  variables: Record<string, string>;
}

export type Mapping = Record<string, unknown>;

const MAX_BYTES = 1_000_000;

export const mapping = (value: unknown): Mapping =>
  typeof value === "object" && value !== null && !Array.isArray(value) ? (value as Mapping) : {};

export const list = (value: unknown): unknown[] => (value === undefined || value === null ? [] : [value].flat());

export const text = (value: unknown): string => (typeof value === "object" || value === undefined ? "" : String(value));

export const variablesOf = (...scopes: unknown[]): Record<string, string> =>
  Object.fromEntries(
    scopes.flatMap((scope) => Object.entries(mapping(scope))).map(([name, value]) => [name, text(value)]),
  );

/** A file that cannot be read is CI's to complain of, and has no steps. */
export function readCiFile(root: string, file: string): Mapping {
  const path = join(root, file);
  try {
    if (statSync(path).size > MAX_BYTES) return {};
    const documents = (readIfPresent(path) ?? "").split(/^---\s*$/m).filter((part) => /^[^#\s]/m.test(part));
    // GitLab allows a header document before the jobs.
    const document = parseDocument(documents.at(-1) ?? "", { merge: true, uniqueKeys: false, customTags: [REFERENCE] });
    return document.errors.length > 0 ? {} : mapping(document.toJS({ maxAliasCount: 10_000 }));
  } catch {
    return {};
  }
}

/** GitLab's `!reference [job, key]` becomes `{ reference: [job, key] }`. */
const REFERENCE = {
  tag: "!reference",
  collection: "seq" as const,
  resolve: (path: { toJSON(): unknown }) => ({ reference: path.toJSON() }),
};
