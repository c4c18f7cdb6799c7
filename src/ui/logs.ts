import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { PawlError } from "../core/errors.ts";
import type { Entry } from "../ledger/entry.ts";
import type { PlanPaths } from "../runner/start/plan-paths.ts";
import type { Text } from "./api.ts";
import { readableTranscript } from "./transcript.ts";

/** The characters shown from the start of a long log, and from its end. */
const PART = 100_000;

const folderOf = (planPaths: PlanPaths) => dirname(planPaths.log(0, ""));
const inOrder = new Intl.Collator("en", { numeric: true }).compare;

/** The logs in pawl's store, by the sequence number of their effect, in the order that they were written. */
export function logFiles(planPaths: PlanPaths): Map<number, string[]> {
  const folder = folderOf(planPaths);
  const names = (existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [])
    .filter((file) => file.isFile() && /^\d+-(?!set-aside-|before-crash-)/.test(file.name))
    .map(({ name }) => name)
    .sort((one, other) => Number(other.endsWith(".md")) - Number(one.endsWith(".md")) || inOrder(one, other));
  const bySeq = new Map<number, string[]>();
  for (const name of names) {
    const seq = Number.parseInt(name, 10);
    bySeq.set(seq, [...(bySeq.get(seq) ?? []), name]);
  }
  return bySeq;
}

/** A log is named by two numbers. No path is taken from the request, or from the ledger. */
export function readLog(planPaths: PlanPaths, intent: Entry | undefined, index: number): Text {
  const name = intent && logFiles(planPaths).get(intent.seq)?.[index];
  if (!name) throw new PawlError("usage", "pawl's store holds no such log.");
  const path = join(folderOf(planPaths), name);
  const text = readFileSync(path, "utf8");
  const readable =
    intent.type === "call-started" && !name.endsWith(".md") && readableTranscript(intent.data.agent, text);
  const shown = (whole: string) =>
    stripVTControlCharacters(
      whole.length <= 2 * PART
        ? whole
        : `${whole.slice(0, PART)}\n\n[pawl: the middle is left out. All of it is in ${path}]\n\n${whole.slice(-PART)}`,
    );
  return { text: shown(text), isCut: text.length > 2 * PART, readable: readable ? shown(readable) : undefined };
}
