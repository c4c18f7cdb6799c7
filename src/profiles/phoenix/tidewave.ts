import { existsSync, realpathSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { foldersAbove } from "../project.ts";
import { appFolders, readCode } from "./project.ts";
import { answers, callTool } from "./tidewave-calls.ts";
import { readVerdict, reportCwd, rolledBack } from "./tidewave-eval.ts";

export { smokeTest } from "./smoke-test.ts";

/** The running development server. Once it stops answering, results are empty: nothing here throws. */
export interface Tidewave {
  /** The error logs so far. */
  mark(): Promise<string[]>;
  errorsSince(mark: string[]): Promise<string[]>;
  /** Runs Elixir code, with `repos` bound, in transactions that are always rolled back. */
  smoke(code: string): Promise<{ ok: boolean; output: string } | undefined>;
}

/** `get_logs` matches a level exactly, so each one from error up is asked for. */
const LEVELS = ["emergency", "alert", "critical", "error"];
const BUFFER_SIZE = 1024;
const ENTRY_START = /^(?=(?:\S.{0,200}?)??\[(?:emergency|alert|critical|error|warning|notice|info|debug)\])/m;

export async function connectTidewave({ root, url }: { root: string; url: string }): Promise<Tidewave | undefined> {
  if (!(await answers(url)) || !(await serves(url, root))) return undefined;

  // A mark that could not be taken must not make every old error look new.
  const missed = new WeakSet<string[]>();
  return {
    async mark() {
      const errors = await errorLogs(url);
      const mark = errors ?? [];
      if (!errors) missed.add(mark);
      return mark;
    },
    errorsSince: async (mark) => (missed.has(mark) ? [] : without((await errorLogs(url)) ?? [], mark)),
    async smoke(code) {
      const reply = await callTool(url, "project_eval", { code: rolledBack(code) });
      if (!reply) return undefined;
      // With no verdict the evaluation was killed: by a linked process, or by Tidewave's time limit.
      const { status, output } = readVerdict(reply.text) ?? { status: "failed", output: reply.text };
      return status === "unavailable" ? undefined : { ok: status === "ok", output };
    },
  };
}

/** Whether a change to this file may change what `tidewaveUrlOf` finds. */
export const affectsTidewave = (path: string): boolean => /(?:^|\/)(?:mix|config\/dev)\.exs$/.test(path);

export function tidewaveUrlOf(root: string): string | undefined {
  const app = appFolders(root).find((each) => /\{\s*:tidewave\s*,/.test(readCode(root, join(each, "mix.exs"))));
  if (app === undefined) return undefined;
  // An umbrella keeps the configuration of its applications.
  const config = [app, ...foldersAbove(app)].map((dir) => readCode(root, join(dir, "config/dev.exs"))).find(Boolean);
  // The first number on the line also finds the default in `System.get_env("PORT") || "4001"`.
  const port = /\bhttp:\s*\[[^\]]{0,500}?\bport:[^\d\]]{0,200}(\d[\d_]*)/.exec(config ?? "")?.[1];
  return `http://127.0.0.1:${port?.replaceAll("_", "") ?? 4000}/tidewave/mcp`;
}

/** A server in a hidden folder below the root runs some worktree, and not these files. */
async function serves(url: string, root: string): Promise<boolean> {
  const reply = await callTool(url, "project_eval", { code: reportCwd });
  const cwd = reply && readVerdict(reply.text)?.output;
  if (!cwd || !existsSync(cwd)) return false;
  const steps = relative(realpathSync(root), realpathSync(cwd)).split(sep);
  return !steps.some((step) => step.startsWith("."));
}

async function errorLogs(url: string): Promise<string[] | undefined> {
  // Evaluating anything reloads the code, which reading the logs does not.
  if (!(await callTool(url, "project_eval", { code: ":ok" }))) return undefined;
  const errors: string[] = [];
  for (const level of LEVELS) {
    const reply = await callTool(url, "get_logs", { tail: BUFFER_SIZE, level });
    if (!reply || reply.isError) return undefined;
    const entries = stripVTControlCharacters(reply.text).split(ENTRY_START);
    errors.push(
      ...entries.filter((entry) => entry.split("\n", 1)[0]?.includes(`[${level}]`)).map((entry) => entry.trim()),
    );
  }
  return errors;
}

/** Counts repeats and ignores positions, which shift as the ring buffer drops old entries. */
function without(entries: string[], old: string[]): string[] {
  const counts = new Map<string, number>();
  for (const entry of old) counts.set(entry, (counts.get(entry) ?? 0) + 1);
  return entries.filter((entry) => {
    const left = counts.get(entry) ?? 0;
    counts.set(entry, left - 1);
    return left <= 0;
  });
}
