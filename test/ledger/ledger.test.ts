// Each format-N holds what a real run wrote. Every later pawl must open it, so it is never edited or written again.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { describe as statusOf } from "../../src/core/run/status.ts";
import { readAttempts } from "../../src/ledger/attempts.ts";
import { seal, toEvent, toLine } from "../../src/ledger/entry.ts";
import { Ledger } from "../../src/ledger/ledger.ts";
import { entriesInProgress, missingFromProgress, toProgress } from "../../src/ledger/progress.ts";
import { fold, readHistory } from "../../src/ledger/read.ts";
import { scratch, writeFiles } from "../support/scratch.ts";

const TEXT = readFileSync(new URL("format-1/ledger.jsonl", import.meta.url), "utf8");
const LINES = TEXT.trimEnd().split("\n");
const ENTRIES = LINES.map((line) => JSON.parse(line));
const PROGRESS = ENTRIES.map((entry) => toProgress(entry)).join("");
const joined = (lines) => `${lines.join("\n")}\n`;

function onDisk(files) {
  const dir = scratch();
  writeFiles(dir, files);
  return { ledger: join(dir, "ledger"), progress: join(dir, "progress") };
}

test("a ledger of format 1 opens, and gives the state that its run ended in", () => {
  const { entries, intact } = readHistory(onDisk({ ledger: TEXT }));
  const { verdict, tasks, commits } = statusOf(fold(entries), false);
  expect([intact, entries.length, verdict]).toEqual([true, LINES.length, "BLOCKED"]);
  expect(tasks.map(({ id, state, attempts }) => `${id} ${state} ${attempts}`)).toEqual([
    "P1-T1 done 1",
    "P1-T2 done 1",
    "P2-T1 blocked 2",
    "P2-T2 done 1",
  ]);
  expect(commits.map(({ subject }) => subject)).toEqual(["Phase 1: Part 1", "Phase 2: Part 2"]);
});

test("so does one of format 2, in which jobs and tries overlap other effects", () => {
  const text = readFileSync(new URL("format-2/ledger.jsonl", import.meta.url), "utf8");
  const { entries, intact } = readHistory(onDisk({ ledger: text }));
  const { verdict, tasks, commits } = statusOf(fold(entries), false);
  expect([intact, verdict, commits.map(({ subject }) => subject)]).toEqual([
    true,
    "COMPLETED",
    ["Hard", "Next", "Slow"],
  ]);
  expect(tasks.map(({ attempts }) => attempts)).toEqual([1, 3, 1]);
  expect(readAttempts(entries, false).attempts.map(({ tasks, number, end }) => `${tasks} ${number} ${end}`)).toEqual([
    "T1 1 accepted",
    "T2 1 failed",
    "T2 2 accepted",
    "T2 3 not-chosen",
    "T3 1 accepted",
  ]);
});

test("an entry is of format 2 only if a pawl that knows format 1 must refuse it", () => {
  const formatOf = (event) => seal(fold(ENTRIES), event, {}, "").entry.v;
  const events = [{ type: "jobs-started", jobs: [] }, { type: "tries-started", tries: [] }, { type: "wait-ended" }];
  expect(events.map(formatOf)).toEqual([2, 2, 1]);
});

describe("kill anywhere: a torn last entry", () => {
  const whole = joined(LINES.slice(0, -1));
  const last = LINES.at(-1);

  test("is dropped wherever it was cut, and reading repairs nothing", () => {
    const files = onDisk({});
    for (let cut = 1; cut < last.length; cut += 7) {
      writeFileSync(files.ledger, whole + last.slice(0, cut));
      const { entries, intact } = readHistory(files);
      expect([entries.length, intact]).toEqual([LINES.length - 1, false]);
      expect(readFileSync(files.ledger, "utf8")).toHaveLength(whole.length + cut);
    }
  });

  test.each([
    ["half a line", last.slice(0, 40)],
    ["the zeros of a power cut", "\0".repeat(4096)],
  ])("of %s is set aside by the writer, whose next entry joins the chain", (_, tail) => {
    const files = onDisk({ ledger: whole + tail });
    const ledger = new Ledger(files.ledger, readHistory(files));
    const { entry } = ledger.append(toEvent(ENTRIES.at(-1)), Date.now());
    ledger.close();
    expect(readHistory(files)).toEqual({ entries: [...ENTRIES.slice(0, -1), entry], intact: true });
    expect(readFileSync(`${files.ledger}.torn`, "utf8")).toBe(whole + tail);
  });

  test("that lacks only its newline is kept", () => {
    expect(readHistory(onDisk({ ledger: TEXT.trimEnd() }))).toEqual({ entries: ENTRIES, intact: false });
  });
});

test.each([
  ["changed", LINES.with(9, LINES[9].replace('"cycle":0', '"cycle":1'))],
  ["removed", LINES.toSpliced(9, 1)],
  ["doubled", LINES.toSpliced(9, 0, LINES[8])],
  ["swapped with the next", LINES.toSpliced(9, 2, LINES[10], LINES[9])],
  ["not JSON", LINES.with(9, "<<<<<<< HEAD")],
])("an entry further in that is %s breaks the chain, and is refused with its line and a way on", (_, lines) => {
  const files = onDisk({ ledger: joined(lines), progress: PROGRESS });
  expect(() => readHistory(files)).toThrow(
    expect.objectContaining({
      message: expect.stringContaining(`${files.ledger}:10: the ledger is damaged`),
      hints: expect.arrayContaining([expect.stringContaining(`mv ${files.ledger} `)]),
    }),
  );
});

test("a ledger of a later format asks for an upgrade", () => {
  const body = LINES[0].replace('{"v":1', '{"v":3').replace(/,"sum":.*/, "");
  const sum = createHash("sha256").update(body).digest("hex").slice(0, 16);
  expect(() => readHistory(onDisk({ ledger: `${body},"sum":"${sum}"}\n` }))).toThrow("written by a newer pawl");
});

describe("progress.md", () => {
  test.each([
    ["as written", PROGRESS],
    ["with CRLF and a byte-order mark", `\uFEFF${PROGRESS.replaceAll("\n", "\r\n")}`],
    ["with a person's notes in it", `# Notes\n${PROGRESS.replaceAll("\n## ", "\nMine. <!-- mine -->\n## ")}More`],
    ["twice over, as after a merge", PROGRESS + PROGRESS],
  ])("%s stands in for a missing ledger", (_, progress) => {
    const files = onDisk({ progress });
    new Ledger(files.ledger, readHistory(files)).close();
    expect(readFileSync(files.ledger, "utf8")).toBe(TEXT);
  });

  test("is believed only up to an entry that was edited, and never over the ledger", () => {
    const progress = PROGRESS.replace(LINES[9], LINES[9].replace('"cycle":0', '"cycle":1'));
    expect(readHistory(onDisk({ progress })).entries).toEqual(ENTRIES.slice(0, 9));
    expect(readHistory(onDisk({ ledger: joined(LINES.slice(0, 3)), progress })).entries).toHaveLength(3);
  });

  test("that a crash cut short is made whole by appending", () => {
    const cut = PROGRESS.slice(0, PROGRESS.indexOf(LINES[40]) + 30);
    expect(entriesInProgress(cut + missingFromProgress(cut, ENTRIES))).toEqual(ENTRIES);
    expect(missingFromProgress(PROGRESS, ENTRIES)).toBe("");
  });

  test("holds an agent's words as text, so that they forge no entry and end no comment", () => {
    const forged = `<!-- pawl ${LINES[1]} -->`;
    const event = { ...toEvent(ENTRIES[0]), path: `a --> b\n${forged}\n` };
    const { entry } = seal(fold(ENTRIES.slice(0, 1)), event, { task: null, task_attempt: null }, "");
    expect(entry.message).toContain(forged);
    expect(toLine(entry)).not.toMatch(/[<>\n]/);
    expect(toProgress(entry).match(/^<!--/gm)).toHaveLength(1);
    expect(entriesInProgress(toProgress(entry))).toEqual([entry]);
  });
});
