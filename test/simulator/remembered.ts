// Each restart parses the same texts again. These parsers are pure, so the simulator keeps what the real ones gave.
import { readTests as parseTests } from "../../src/checks/guard/test-cases.ts";
import { toEvent as eventOf, fromLine as parseLine } from "../../src/ledger/entry.ts";
import { readPipeline as parsePipeline } from "../../src/plan/pipeline.ts";
import { readSettings as parseSettings } from "../../src/settings/read.ts";

export * from "../../src/ledger/entry.ts";

const [lines, events, times, pipelines] = [new Map(), new Map(), new Map(), new Map()];
let freezesEntries;

/** Frozen entries are slow to copy, so only some lives have them. */
export function forgetResults(seed) {
  for (const results of [lines, events, times, pipelines]) results.clear();
  freezesEntries = seed % 7 === 0;
}

/** So that code which changed a result, and with it the next run's, would fail. */
function frozen(value) {
  if (typeof value === "object" && value !== null) for (const each of Object.values(value)) frozen(each);
  return Object.freeze(value);
}

export function fromLine(line, previous) {
  const known = lines.get(previous);
  if (known?.line === line) return known.entry;
  const entry = parseLine(line, previous);
  lines.set(previous, { line, entry: freezesEntries ? frozen(entry) : entry });
  return entry;
}

export const toEvent = (entry) => events.get(entry) ?? events.set(entry, eventOf(entry)).get(entry);

const parseTime = Date.parse;
Date.parse = (text) => times.get(text) ?? times.set(text, parseTime(text)).get(text);

const remembered =
  (parse, results = new Map()) =>
  (...texts) => {
    const key = texts.join("\0");
    return results.get(key) ?? results.set(key, frozen(parse(...texts))).get(key);
  };

export const readSettings = remembered(parseSettings);
export const readTests = remembered(parseTests);
export const readPipeline = remembered(parsePipeline, pipelines);
