import type { Draft, Pin, Warn } from "./source.ts";

const POSITIONAL = /^T\d+$/;
const labelIn = (id: string) => id.replace(/#\d+$/, "");

/** Gives each task its label, or else an id that it keeps when the tasks around it change. */
export function assignIds(drafts: Draft[], pinned: readonly Pin[], warn: Warn): void {
  const byLabel = grouped(drafts, ({ label }) => label ?? "");
  const pinsByLabel = grouped(pinned, ({ id }) => labelIn(id));
  for (const [label, same] of byLabel) {
    if (label === "") continue;
    const pins = pinsByLabel.get(label) ?? [];
    if (same.length > 1 || pins.some(({ id }) => id !== label)) followPins(same, pins);
    const names = new Names(same.map(({ task }) => task.id));
    for (const { task } of same) task.id ||= names.claim(label);
    for (const { task } of same.slice(1)) {
      warn(task.line, `The id ${label} is also on line ${same[0]?.task.line}. This task is ${task.id}.`);
    }
  }

  const isFree = ({ id }: Pin) => POSITIONAL.test(id) && !byLabel.has(id);
  followPins(byLabel.get("") ?? [], pinned.filter(isFree));
  // An id that was ever pinned is not given again, or a new task would inherit a removed one's history.
  const taken = new Set([...byLabel.keys(), ...pinned.map(({ id }) => id)]);
  const placed = drafts.filter(({ isAdded }) => !isAdded);
  let spare = placed.length;
  for (const [index, { task }] of placed.entries()) {
    if (task.id) continue;
    task.id = `T${index + 1}`;
    while (taken.has(task.id)) task.id = `T${++spare}`;
    taken.add(task.id);
  }
}

/** The same title has the same id wherever it has moved to. A reworded one keeps its id if it stays in place. */
function followPins(drafts: Draft[], pins: readonly Pin[]): void {
  const byTitle = grouped(pins.toReversed(), ({ title }) => title);
  for (const { task } of drafts) task.id = byTitle.get(task.title)?.pop()?.id ?? "";

  const used = new Set(drafts.map(({ task }) => task.id));
  const positions = new Map(pins.map(({ id }, index) => [id, index]));
  let next = 0;
  for (const { task } of drafts) {
    task.id ||=
      pins.slice(next, next + 5).find(({ id, title }) => !used.has(id) && isAlike(title, task.title))?.id ?? "";
    used.add(task.id);
    next = (positions.get(task.id) ?? next - 1) + 1;
  }
  followFinished(drafts, pins, positions);
}

/** A finished task may be retitled freely: as many ticked tasks stand in a gap as stood there before, so they are the same. */
function followFinished(drafts: Draft[], pins: readonly Pin[], positions: Map<string, number>): void {
  const used = new Set(drafts.map(({ task }) => task.id));
  let start = 0;
  let ticked: Draft[] = [];
  const closeGap = (end: number) => {
    const gone =
      ticked.length > 0 ? pins.slice(start, end).filter(({ id, mark }) => mark === "done" && !used.has(id)) : [];
    for (const [index, { task }] of gone.length === ticked.length ? ticked.entries() : []) {
      task.id = gone[index]?.id ?? "";
      used.add(task.id);
    }
    [start, ticked] = [end + 1, []];
  };
  for (const draft of drafts) {
    const position = positions.get(draft.task.id);
    if (position !== undefined) closeGap(position);
    else if (draft.task.mark === "done") ticked.push(draft);
  }
  closeGap(pins.length);
}

function isAlike(one: string, other: string): boolean {
  if (one.startsWith(other) || other.startsWith(one)) return true;
  const wordsOf = (title: string) => new Set(title.slice(0, 500).toLowerCase().split(" "));
  const [ours, theirs] = [wordsOf(one), wordsOf(other)];
  return [...ours].filter((word) => theirs.has(word)).length * 3 > Math.max(ours.size, theirs.size) * 2;
}

/** Hands out `name`, then `name#2`, and so on. */
export class Names {
  readonly #taken: Set<string>;
  readonly #counts = new Map<string, number>();

  constructor(taken: string[] = []) {
    this.#taken = new Set(taken);
  }

  claim(name: string): string {
    const spelt = (count: number) => (count === 1 ? name : `${name}#${count}`);
    let count = (this.#counts.get(name) ?? 0) + 1;
    while (this.#taken.has(spelt(count))) count++;
    this.#counts.set(name, count);
    return spelt(count);
  }
}

/** Continues the series that `id` belongs to: T009 gives T010, and 2.1 gives 2.4 when there is a 2.3. */
export function nextNumbers(id: string, count: number, taken: string[]): string[] {
  const label = labelIn(id);
  const [, stem = `${label}-`, digits = "0"] = /^(.*\D|)(\d{1,9})(?:[A-Za-z]{1,2}|-[a-z]+)?$/.exec(label) ?? [];
  const numberIn = (other: string) => (other.startsWith(stem) ? Number(/^\d{1,9}/.exec(other.slice(stem.length))) : 0);
  const last = taken.reduce((highest, other) => Math.max(highest, numberIn(other)), 0);
  return Array.from({ length: count }, (_, index) => stem + String(last + index + 1).padStart(digits.length, "0"));
}

/** T003 gives T003a and T003b. When the letters do not suffice, the series goes on by number. */
export function nextLetters(id: string, count: number, taken: string[]): string[] {
  const stem = /^.*\d[a-z]?$/.exec(labelIn(id))?.[0];
  const used = new Set(taken.map((other) => other.toLowerCase()));
  const free = [..."abcdefghijklmnopqrstuvwxyz"]
    .map((letter) => stem + letter)
    .filter((it) => !used.has(it.toLowerCase()));
  return stem && free.length >= count ? free.slice(0, count) : nextNumbers(id, count, taken);
}

function grouped<T>(items: readonly T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
