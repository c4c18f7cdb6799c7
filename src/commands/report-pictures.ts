import { existsSync, readFileSync } from "node:fs";
import { relative } from "node:path";
import type { CheckRequest } from "../core/run/events.ts";
import type { Entry } from "../ledger/entry.ts";
import type { Picture } from "../report/facts.ts";

const MOMENTS: Partial<Record<CheckRequest["purpose"], string>> = { before: "before", task: "after" };

/** Each page that a task names, as it last was before the work and after it. Paths are from `cwd`. */
export function picturesByTask(entries: Entry[], cwd: string): Map<string, Picture[]> {
  const files = new Map<string, Map<string, string>>();
  let moment: string | undefined;
  for (const entry of entries) {
    if (entry.type === "check-started") moment = MOMENTS[entry.data.purpose];
    if (entry.type !== "check-ended" || !moment) continue;
    for (const { name, picture } of entry.data.results ?? []) {
      const task = /^Page of (\S+)/.exec(name)?.[1];
      if (task && picture) files.set(task, (files.get(task) ?? new Map()).set(`${name}, ${moment}`, picture));
    }
  }
  // A ledger can come from a cloned progress.md, and a report gets posted, so it must not lead to any other file.
  const isOurs = (path: string) => /\/pawl\/plans\/[^/]+\/logs\/[^/]+\.png$/.test(path) && existsSync(path);
  const picturesOf = (byCaption: Map<string, string>) =>
    [...byCaption]
      .filter(([, path]) => isOurs(path))
      .map(([caption, path]) => ({ caption, path: relative(cwd, path), png: readFileSync(path, "base64") }));
  return new Map([...files].map(([task, byCaption]) => [task, picturesOf(byCaption)]));
}
