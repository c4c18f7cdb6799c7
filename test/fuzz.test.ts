// Each reader gets real input that has been cut, spliced and salted. It gives a result or a clear error, and returns.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { classify } from "../src/agents/classify.ts";
import { diagnose } from "../src/checks/diagnose.ts";
import { dependenciesIn, storiesIn } from "../src/core/epic/listing.ts";
import { PawlError } from "../src/core/errors.ts";
import { readFindings, readSignal } from "../src/core/replies.ts";
import { formatMarker, readMarker } from "../src/forge/markers.ts";
import { toLine } from "../src/ledger/entry.ts";
import { entriesInProgress, toProgress } from "../src/ledger/progress.ts";
import { fold, readHistory } from "../src/ledger/read.ts";
import { loadReadersFor, readPlan } from "../src/plan/document.ts";
import { readSettings } from "../src/settings/read.ts";
import { NAMES, replay, transcript } from "./agents/replay.ts";
import { fixtures } from "./plan/support.ts";
import { scratch, writeFiles } from "./support/scratch.ts";

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
const SALT = [
  "\n",
  "\r",
  "\0",
  "\ud800",
  "[x]",
  "- [ ] ",
  "```",
  "<!--",
  '"',
  "{",
  "}",
  "[",
  "]",
  ":",
  "#1",
  "\t",
  "null",
  "-1e999",
  "__proto__",
];

const edit = fc.record({
  at: fc.nat(),
  /** Half the edits only remove a line, which leaves more of the input readable. */
  isLine: fc.boolean(),
  cut: fc.oneof(fc.nat(3), fc.nat(300)),
  put: fc.oneof(fc.constantFrom("", ...SALT), fc.string({ unit: "binary" }), fc.nat()),
});

/** A number to put is the place of a piece of the text itself. */
const mangle = (text, edits) =>
  edits.reduce((now, { at, isLine, cut, put }) => {
    const lines = now.split("\n");
    if (isLine) return lines.toSpliced(at % lines.length, 1).join("\n");
    const place = at % (now.length + 1);
    const piece = typeof put === "number" ? now.substr(put % (now.length + 1), 200) : put;
    return now.slice(0, place) + piece + now.slice(place + cut);
  }, text);

/** Every sample must be read, and so must the `least` share of the changed ones, or no edit gets past the first check. */
function fuzz(samples, reader, least = 0.1) {
  for (const sample of samples) reader(sample.text ?? sample, sample);
  let [changed, read] = [0, 0];
  const edits = fc.oneof(fc.tuple(edit), fc.array(edit, { minLength: 2, maxLength: 6 }));
  const property = fc.property(fc.constantFrom(...samples), edits, (sample, edits) => {
    const text = mangle(sample.text ?? sample, edits);
    fc.pre(text !== (sample.text ?? sample));
    changed++;
    try {
      reader(text, sample);
      read++;
    } catch (error) {
      if (!(error instanceof PawlError)) throw error;
    }
  });
  fc.assert(property, { seed: Number(process.env.SEED ?? 10), numRuns: Number(process.env.RUNS ?? 300) });
  expect(read / changed).toBeGreaterThanOrEqual(least);
}

test("plans, and every edit of them", async () => {
  await loadReadersFor("team.yaml");
  fuzz([...fixtures, { name: "team.yaml", text: read("../examples/review.yaml") }], (text, { name: path }) => {
    const document = readPlan(text, { path });
    if (path.endsWith(".yaml")) return;
    const [{ id }] = document.plan.tasks;
    const [added] = document.newIds(id, 1, "repair");
    document.apply([
      { kind: "tick", task: id, note: "A note" },
      { kind: "add", after: id, tasks: [{ id: added, title: "More" }] },
      { kind: "untick", task: id },
    ]);
    readPlan(document.text(), { path });
  });
});

test("settings", () => fuzz(read("../docs/settings.md").match(/(?<=```yaml\n)[^`]+/g), readSettings));

test("ledgers, and progress.md", () => {
  const dir = scratch();
  const formats = readdirSync(new URL("ledger", import.meta.url)).filter((name) => name.startsWith("format-"));
  const ledgers = formats.map((name) => read(`ledger/${name}/ledger.jsonl`));
  // The checksums refuse nearly every edit. What they let through must be the start of the true ledger.
  const readLedger = (ledger, sample) => {
    writeFiles(dir, { ledger });
    const { entries } = readHistory({ ledger: join(dir, "ledger"), progress: join(dir, "none") });
    expect(entries.map(toLine)).toEqual(sample.split("\n", entries.length));
    fold(entries);
  };
  fuzz(ledgers, readLedger, 0.001);
  const asProgress = (ledger) =>
    JSON.parse(`[${ledger.trim().split("\n")}]`)
      .map((entry) => toProgress(entry))
      .join("");
  fuzz(ledgers.map(asProgress), (text) => fold(entriesInProgress(text)));
});

test("markers, and the text of an epic", () => {
  const markers = {
    dag: { epic: 1, stories: { 2: { deps: ["3"], files: [] } } },
    state: { epic: 1, stories: { 2: "merged" }, spent: { 2: 1 } },
    claim: { instance_id: "a" },
    lease: { instance_id: "a", expires_at: "2030-01-01T00:00:00Z" },
    bprop: { ejected: "2", descendants: ["3"], labelled: [] },
  };
  const samples = Object.entries(markers).map(([kind, payload]) => ({ kind, text: formatMarker(kind, payload) }));
  fuzz(samples, (body, { kind }) => readMarker([{ id: 1, author: "a", body }], kind, 1));
  fuzz(["- [ ] #2 depends on #3\n- [x] #3", "| Issue | Depends on |\n|---|---|\n| #2 | #3 |\n| #3 | - |"], (text) => [
    storiesIn(text, "a/b", "#1"),
    dependenciesIn(text, "a/b", "#1"),
  ]);
});

test("what agents and checks print", () => {
  const transcripts = NAMES.map((agent) => ({ agent, text: transcript(agent, "success").stdout.join("\n") }));
  fuzz(transcripts, (text, { agent }) => replay(agent, "success", { edit: () => text.split("\n") }));
  const replies = [
    '```json\n{"findings":[{"severity":"BLOCKER","location":"a:1"}]}\n```',
    "Done.\n**PAWL: DONE a note**",
  ];
  fuzz([...replies, "usage limit, resets 3pm (Europe/Paris)", read("checks/recorded/jest.txt")], (text) => [
    readFindings(text),
    readSignal(text),
    classify(text, { now: 0 }),
    diagnose(text, { root: "/" }),
  ]);
});
