import { readFileSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import { logFiles, ownerOfLog } from "../commands/log-files.ts";
import { PawlError } from "../core/errors.ts";
import type { Entry } from "../ledger/entry.ts";
import type { PlanPaths } from "../runner/start/plan-paths.ts";
import type { Text } from "./api.ts";
import { visibleCode } from "./text.ts";
import { readableTranscript } from "./transcript.ts";

/** The characters shown from the start of a long log, and from its end. */
const PART = 100_000;

/** A log is named by two numbers. No path is taken from the request, or from the ledger. */
export function readLog(planPaths: PlanPaths, intent: Entry | undefined, index: number): Text {
  const path = intent && logFiles(planPaths).get(intent.seq)?.[index];
  if (!path) throw new PawlError("usage", "pawl's store holds no such log.");
  const text = readFileSync(path, "utf8");
  const { job, name } = ownerOfLog(planPaths, intent, path);
  const agent = intent.type === "call-started" ? intent.data.agent : job?.agent;
  const readable = agent && isTranscript(name) && readableTranscript(agent, text);
  const cut = (whole: string) =>
    whole.length <= 2 * PART
      ? whole
      : `${whole.slice(0, PART)}\n\n[pawl: the middle is left out. All of it is in ${path}]\n\n${whole.slice(-PART)}`;
  const shown = (whole: string) => visibleCode(stripVTControlCharacters(cut(whole)));
  return { text: shown(text), isCut: text.length > 2 * PART, readable: readable ? shown(readable) : undefined };
}

/** The logs of checks are numbered, and an agent's is named after its topic. */
export const isTranscript = (name: string): boolean => /^[a-z]+\.log/.test(name);
