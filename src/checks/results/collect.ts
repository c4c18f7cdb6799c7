import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { isAbsolute, join, relative } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { type TestResult, type TestRun, testId } from "../../core/proof/results.ts";
import { PYTEST_DETAIL } from "../../profiles/python.ts";
import type { Mask } from "../../system/secrets.ts";
import type { Environment } from "../../system/supervisor-types.ts";
import { instrument, REPORT, type Wishes } from "./instrument.ts";
import { invocationsIn } from "./invocations.ts";
import { readJsonLines } from "./json-lines.ts";
import { plainReader } from "./plain.ts";
import type { Reading } from "./reading.ts";
import type { Selection, TestRunner } from "./runners.ts";

export interface Place extends Pick<Wishes, "only" | "testsOnly"> {
  root: string;
  cwd: string;
  env: Environment;
  mask: Mask;
}

const LONGEST_VARIABLE = 30_000;
const LONGEST_NAME = 300;
const LONGEST_FAILURE = 600;

export type TestCollector = ReturnType<typeof testCollector>;

/** Gathers the results of one run of a check. `close` must follow. */
export function testCollector(command: string, place: Place) {
  const { root, cwd, env } = place;
  const only = place.only && {
    ...place.only,
    files: place.only.files.map((file) => `./${relative(cwd, join(root, file))}`),
  };
  const invocations = invocationsIn(command, cwd);
  const runners = [...new Set(invocations.map(({ runner }) => runner))];
  const isAsked = runners.length > 0 || command.includes(REPORT);
  const folder = isAsked ? mkdtempSync(join(env.TMPDIR || tmpdir(), "pawl-tests-")) : undefined;
  const asked = instrument(command, invocations, env, { folder, runners, only, testsOnly: place.testsOnly });
  const streams = runners.flatMap(({ stream }) => stream?.(cwd) ?? []);
  const plain = plainReader();
  const readings: (Reading | undefined)[] = [];
  let startedAt = Date.now();
  let hasStopped = false;

  return {
    script: asked.script,
    env: { ...asked.env, PAWL_TEST_ONLY: place.only && selectionFor(root, place.only) },
    folder,
    logged: runners.find(({ logged }) => logged)?.logged,

    /** Gives the line as a person would want it, or nothing if it holds no text. */
    read(raw: string): string | undefined {
      const text = streams.map((stream) => stream.read(raw)).find((each) => each !== undefined);
      hasStopped ||= runners.some(({ stopped }) => stopped?.test(raw));
      return text === "" ? undefined : (text ?? raw);
    },
    readPlain: plain.read,

    /** After each batch, as the next would write over its reports. */
    async takeReports(): Promise<void> {
      if (!folder) return;
      for (const path of filesUnder(folder)) {
        const name = relative(folder, path);
        const runner = runners[Number.parseInt(name, 10)];
        readings.push(await readReport(path, name === "own" ? { read: readJsonLines } : runner));
        rmSync(path);
      }
      for (const runner of runners) {
        const fresh = (await writtenBy(runner, cwd)).filter((path) => statSync(path).mtimeMs >= startedAt);
        for (const path of fresh) readings.push(await readReport(path, runner));
      }
      startedAt = Date.now();
    },

    end(hasPassed: boolean): { tests?: TestRun; isUnfinished: boolean } {
      const all = [...readings, ...streams.map((stream) => stream.end())].filter((each) => each !== undefined);
      const counted = plain.end(hasPassed);
      const results = tidy(
        all.flatMap((reading) => reading.results),
        place,
      );
      const count = results.filter(({ name, status }) => name && status !== "skipped").length;
      // Cargo's quiet output, for one, counts tests that it does not name.
      const isNamed = all.length > 0 && (results.length > 0 || !counted?.count);
      const isSilent = all.length === 0 && !counted && (asked.owesReport || readings.length > 0);
      return {
        tests: isNamed ? { results, count } : counted && { ...counted, results: tidy(counted.results, place) },
        isUnfinished: isSilent || hasStopped || all.some(({ isUnfinished }) => isUnfinished),
      };
    },

    close: () => folder && rmSync(folder, { recursive: true, force: true }),
  };
}

/** For pawl's own reporters, which pick the tests themselves. */
function selectionFor(root: string, { files, names }: Selection): string | undefined {
  const json = JSON.stringify({ files: files.map((file) => join(root, file)), names });
  return json.length < LONGEST_VARIABLE ? json : undefined;
}

const filesUnder = (folder: string): string[] =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .sort()
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile());

async function writtenBy({ writes }: TestRunner, cwd: string): Promise<string[]> {
  if (!writes) return [];
  const { glob } = await import("tinyglobby");
  return (await glob(writes, { cwd, absolute: true, ignore: ["**/node_modules/**"] })).sort();
}

async function readReport(path: string, { read, varying }: Partial<TestRunner> = {}): Promise<Reading | undefined> {
  const whole = readFileSync(path, "utf8").trim();
  const text = varying ? whole.replace(varying, "") : whole;
  if (text === "") return undefined;
  if (read) return read(text);
  if (/^(<\?[^>]*>\s*)?<TestRun\b/.test(text)) return (await import("./trx.ts")).readTrx(text);
  return text.startsWith("<") ? (await import("./junit.ts")).readJUnit(text) : (await import("./tap.ts")).readTap(text);
}

/** Paths from the root, no secrets, and a number on each repeat of a name. */
function tidy(results: TestResult[], { root, cwd, mask }: Place): TestResult[] {
  const paths = new Map<string, string>();
  const fromRoot = (file: string) =>
    isAbsolute(file)
      ? relative(root, file) || "."
      : file && existsSync(join(cwd, file))
        ? relative(root, join(cwd, file))
        : file;
  const clean = (text: string) => mask(stripVTControlCharacters(text)).replaceAll(`${root}/`, "");
  const seen = new Map<string, number>();
  return results.flatMap(({ status, failure, ...given }) => {
    const file = paths.get(given.file) ?? fromRoot(given.file);
    paths.set(given.file, file);
    const name = clean(given.name).slice(0, LONGEST_NAME);
    const repeat = (seen.get(testId({ file, name })) ?? 0) + 1;
    seen.set(testId({ file, name }), repeat);
    if (repeat > 1 && !name) return [];
    const told = status === "failed" && failure && { failure: shortened(clean(failure).trim()) };
    return { file, name: repeat > 1 ? `${name} #${repeat}` : name, status, ...told };
  });
}

/** Most runners put the error first. pytest puts it after the test's source and its own frames. */
function shortened(failure: string): string {
  if (failure.length <= LONGEST_FAILURE || !/^E {3}/m.test(failure)) return failure.slice(0, LONGEST_FAILURE);
  const lines = failure.split("\n").filter((line, at) => at === 0 || PYTEST_DETAIL.test(line));
  return lines.join("\n").slice(0, LONGEST_FAILURE);
}
