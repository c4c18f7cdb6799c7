import { parse } from "jsonc-parser";
import type { Line } from "./lines.ts";
import type { Placed } from "./task.ts";

/** A group is a "Parallel:" section, an unbroken run of `[P]` tasks, or one of Kiro's waves. It is named for its first task. */
export function groupParallel(tasks: Placed[], prose: Line[]): void {
  const waves = readWaves(prose);
  const names = new Map<unknown, string>();
  let run: Placed | undefined;
  for (const placed of tasks) {
    const { task, entry, isAdded } = placed;
    if (isAdded) continue;
    const goesOn = run?.entry.parent === entry.parent && run?.task.phase === task.phase;
    const isSameList = entry.line.kind === "heading" || run?.entry.section === entry.section;
    if (!entry.head.isParallel) run = undefined;
    else if (!run || !goesOn || !isSameList) run = placed;

    const group = entry.section.parallel ?? waves.get(task.id) ?? run;
    if (!group) continue;
    task.parallel = names.get(group) ?? task.id;
    names.set(group, task.parallel);
  }
}

function readWaves(prose: Line[]): Map<string, unknown> {
  const start = prose.findIndex(({ kind, text }) => kind === "code" && text.includes('"waves"'));
  if (start < 0) return new Map();
  const first = prose.findLastIndex(({ kind }, row) => row < start && kind === "fence");
  const last = prose.findIndex(({ kind }, row) => row > start && kind === "fence");
  const block = prose.slice(first + 1, last).map(({ text }) => text);
  const waves: unknown = parse(block.join("\n"))?.waves;
  return new Map(
    (Array.isArray(waves) ? waves : []).flatMap((wave) => {
      const ids: unknown = wave?.tasks ?? wave;
      return Array.isArray(ids) ? ids.map((id) => [String(id), ids] as const) : [];
    }),
  );
}
