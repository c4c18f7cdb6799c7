import { PawlError } from "../core/errors.ts";
import { apply } from "../core/run/apply.ts";
import { initialState } from "../core/run/initial.ts";
import { shellWord } from "../core/run/retry-strategy.ts";
import type { State } from "../core/run/state.ts";
import { readIfPresent } from "../system/disk.ts";
import { type Entry, FORMAT_VERSION, fromLine, toEvent } from "./entry.ts";
import { entriesInProgress } from "./progress.ts";

export interface LedgerFiles {
  ledger: string;
  progress: string;
}

export interface History {
  entries: Entry[];
  /** False when the file on disk is not exactly these entries: its tail is torn, or they come from `progress.md`. */
  intact: boolean;
}

/** Reads and never repairs, so it is safe during a run. Without a ledger, as in a fresh clone, `progress.md` serves. */
export function readHistory({ ledger, progress }: LedgerFiles): History {
  const text = readIfPresent(ledger);
  const history = text
    ? parse(text, ledger)
    : { entries: entriesInProgress(readIfPresent(progress) ?? ""), intact: false };
  if (history.entries.some(({ v }) => v > FORMAT_VERSION)) {
    throw new PawlError("usage", `${text ? ledger : progress} was written by a newer pawl.`, "Upgrade pawl.");
  }
  return history;
}

export function fold(entries: readonly Entry[]): State {
  const state = initialState();
  for (const entry of entries) apply(state, toEvent(entry), Date.parse(entry.at));
  return state;
}

function parse(text: string, path: string): History {
  const lines = text.trimEnd().split("\n");
  const entries: Entry[] = [];
  for (const line of lines) {
    const entry = fromLine(line, entries.at(-1)?.sum ?? "");
    if (!entry) break;
    entries.push(entry);
  }
  // A crash can tear only the last entry. Anything else is damage, and guessing past it could repeat work.
  if (entries.length < lines.length - 1) {
    throw new PawlError(
      "fault",
      `${path}:${entries.length + 1}: the ledger is damaged here, and has entries after the damage.`,
      `Move it aside: mv ${shellWord(path)} ${shellWord(`${path}.damaged`)}`,
      "Then run the same command. pawl rebuilds the ledger from progress.md, or failing that goes on from the plan's ticks.",
    );
  }
  return { entries, intact: entries.length === lines.length && text.endsWith("}\n") };
}
