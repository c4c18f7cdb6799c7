import type { TestResult } from "../../core/proof/results.ts";

/** What one report holds. Its files are as the runner wrote them: absolute, or from where it ran. */
export interface Reading {
  results: TestResult[];
  /** The runner began more tests than it finished. */
  isUnfinished?: boolean;
}

/** Reads a runner that reports on its output, a line at a time. */
export interface StreamReader {
  /** Gives the line as a person would want it, where that differs. */
  read(line: string): string | undefined;
  end(): Reading | undefined;
}

export const GROUP = " > ";

/** A runner that dies while it writes leaves half a report. */
export function parsed<Shape>(json: string): Shape | undefined {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
