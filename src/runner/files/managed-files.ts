import { appendFileSync, readFileSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import type { PlanEdit, PlanTask } from "../../core/plan.ts";
import type { PlanDocument } from "../../plan/document.ts";
import { makeFolder, readIfPresent, writeDurably } from "../../system/disk.ts";
import type { PlanPaths } from "../start/plan-paths.ts";

/** The plan, the settings and the notes beside the plan. During a run they are pawl's, and it knows what each says. */
export class ManagedFiles {
  #document: PlanDocument;
  #tasks?: Map<string, PlanTask>;
  readonly #planPaths: PlanPaths;
  readonly #onSetAside?: (path: string, aside: string) => void;
  #planFile: string;
  readonly #firstScratchpad: string;
  readonly #known = new Map<string, { text: string | undefined; stamp: string }>();

  constructor(planPaths: PlanPaths, document: PlanDocument, onSetAside?: (path: string, aside: string) => void) {
    this.#planPaths = planPaths;
    this.#planFile = planPaths.plan;
    this.#onSetAside = onSetAside;
    this.#document = document;
    const { plan, settings, progress, scratchpad, discovery } = planPaths;
    for (const path of [plan, settings, progress, scratchpad, discovery]) this.adopt(path);
    this.#firstScratchpad = this.scratchpad;
  }

  get document(): PlanDocument {
    return this.#document;
  }

  get planFile(): string {
    return this.#planFile;
  }

  get scratchpad(): string {
    return this.textOf(this.#planPaths.scratchpad) ?? "";
  }

  task(id: string): PlanTask | undefined {
    this.#tasks ??= new Map(this.#document.plan.tasks.map((task) => [task.id, task]));
    return this.#tasks.get(id);
  }

  textOf(path: string): string | undefined {
    return this.#known.get(path)?.text;
  }

  editPlan(edits: readonly PlanEdit[]): void {
    this.#document.apply(edits);
    if (edits.some(({ kind }) => kind === "add")) this.#tasks = undefined;
    this.write(this.#planFile, this.#document.text());
  }

  replacePlan(document: PlanDocument): void {
    this.#document = document;
    this.#tasks = undefined;
    // A plan that is not yet drafted has no file.
    this.write(this.#planFile, document.text() || undefined);
  }

  /** Takes the plan to where it now belongs, after a task has moved it or that was undone. */
  followPlan(): void {
    this.#known.delete(this.#planFile);
    this.#planFile = this.#planPaths.plan;
    this.write(this.#planFile, this.#document.text());
  }

  write(path: string, text: string | undefined): void {
    if (text === this.textOf(path) && this.#isUntouched(path)) return;
    if (text === undefined) rmSync(path, { force: true });
    else writeDurably(path, text);
    this.#known.set(path, { text, stamp: stampOf(path) });
  }

  append(path: string, more: string): void {
    const isUntouched = this.#isUntouched(path);
    if (!isUntouched || this.textOf(path) === undefined) makeFolder(dirname(path));
    appendFileSync(path, more);
    // If someone else has written meanwhile, the old stamp stays, so that `reclaim` still sees it.
    this.#known.set(path, { text: (this.textOf(path) ?? "") + more, stamp: isUntouched ? stampOf(path) : "" });
  }

  /** Undoes what others have done to the files, keeping their version beside the logs. Gives a sentence for each. */
  reclaim(seq: number): string[] {
    const edited = new Map<string, string>();
    const undone = [...this.#known].flatMap(([path, { text }]) => {
      if (this.#isUntouched(path)) return [];
      const found = readIfPresent(path);
      // Agents are welcome to add to the scratchpad.
      if (found === text || (path === this.#planPaths.scratchpad && found?.startsWith(text ?? ""))) {
        this.adopt(path);
        return [];
      }
      const aside = found === undefined ? undefined : this.setAside(path, seq);
      this.write(path, text);
      if (aside) edited.set(path, aside);
      return aside
        ? `Undid an edit to ${basename(path)}. The edited file is kept as ${aside}`
        : `Put back ${basename(path)}, which was removed.`;
    });
    // Only now, since it may add to `progress.md`.
    for (const [path, aside] of edited) this.#onSetAside?.(path, aside);
    return undone;
  }

  /** Writes what an agent may read of these files into another working tree, since no snapshot holds them. */
  copyTo(root: string): void {
    const { plan, settings, scratchpad } = this.#planPaths;
    for (const path of [plan, settings, scratchpad]) {
      const [inTree, text] = [relative(this.#planPaths.root, path), this.textOf(path)];
      if (inTree.startsWith("../")) continue;
      if (text === undefined) rmSync(join(root, inTree), { force: true });
      else writeDurably(join(root, inTree), text);
    }
  }

  /** Adds to the scratchpad what an agent has added to a copy of it. */
  takeNotesFrom(copy: ManagedFiles): void {
    const notes = copy.scratchpad.slice(copy.#firstScratchpad.length);
    if (notes) this.append(this.#planPaths.scratchpad, notes);
  }

  setAside(path: string, seq: number): string {
    const aside = this.#planPaths.log(seq, `set-aside-${basename(path)}`);
    writeDurably(aside, readFileSync(path));
    return aside;
  }

  /** Takes the file as it now is. */
  adopt(path: string): void {
    this.#known.set(path, { stamp: stampOf(path), text: readIfPresent(path) });
  }

  #isUntouched(path: string): boolean {
    return (
      this.#known.get(path)?.stamp === stampOf(path) &&
      (path === this.#planPaths.progress || this.textOf(path) === readIfPresent(path))
    );
  }
}

/** A tick keeps the size and can fall within one clock tick, so only `progress.md`, which is large, is trusted to this. */
function stampOf(path: string): string {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return stats ? `${stats.ino} ${stats.size} ${stats.ctimeNs}` : "absent";
}
