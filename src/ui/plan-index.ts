import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { basename } from "node:path";
import { PawlError } from "../core/errors.ts";
import { knownEpics } from "../delivery/epic/cache.ts";
import { slugFor } from "../delivery/issue/issue-plan.ts";
import { findPlans } from "../plan/locate.ts";
import { countedTasks } from "../report/attention.ts";
import { startedPlans } from "../runner/start/locate.ts";
import { type PlanPaths, planPathsOf } from "../runner/start/plan-paths.ts";
import type { Environment } from "../system/supervisor-types.ts";
import { findRepository, gitOf, type Repository } from "../workspace/repository.ts";
import type { Listing, PlanSummary } from "./api.ts";
import { changeKey, type LoadedPlan, loadPlanView } from "./load-plan.ts";

/** The plans of all the repository's working trees. What it remembers is only what the files said when last read. */
export class PlanIndex {
  readonly #home: Repository;
  readonly #env: Environment;
  #worktrees = { listed: "", repositories: [] as Repository[] };
  #plans = new Map<string, PlanPaths>();
  readonly #readings = new Map<string, { stamp: string; loaded: LoadedPlan }>();

  constructor(home: Repository, env: Environment) {
    this.#home = home;
    this.#env = env;
  }

  async list(): Promise<Listing> {
    await this.#discover();
    const plans = [...this.#plans].map(([id, planPaths]) => this.#summarize(id, planPaths));
    const ids = new Map([...this.#plans].map(([id, { slug }]) => [slug, id]));
    const epics = knownEpics(this.#home).map((epic) => ({
      ...epic,
      plans: Object.fromEntries(epic.stories.map(({ issue }) => [issue, ids.get(slugFor(issue)) ?? ""])),
    }));
    return { repository: basename(this.#home.root), plans, epics };
  }

  async find(id: string): Promise<PlanPaths> {
    if (!this.#plans.has(id)) await this.#discover();
    const planPaths = this.#plans.get(id);
    if (!planPaths) throw new PawlError("usage", "That plan is not in this repository.", "Choose one from the list.");
    return planPaths;
  }

  read(planPaths: PlanPaths): LoadedPlan {
    const stamp = changeKey(planPaths);
    const known = this.#readings.get(planPaths.plan);
    const loaded = known?.stamp === stamp ? known.loaded : loadPlanView(planPaths);
    this.#readings.set(planPaths.plan, { stamp, loaded });
    return loaded;
  }

  async #discover(): Promise<void> {
    const ranAt = ({ ledger }: PlanPaths) => statSync(ledger, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    const everywhere = await Promise.all((await this.#repositories()).map(startedPlans));
    const started = everywhere.flat().sort((one, other) => ranAt(other) - ranAt(one));
    // Every working tree has a copy of the committed plans, so those that never ran are listed only from here.
    const found = findPlans(this.#home.root).map((path) => planPathsOf(this.#home, path));
    this.#plans = new Map([...started, ...found].map((planPaths) => [idOf(planPaths), planPaths]));
  }

  async #repositories(): Promise<Repository[]> {
    const listed = await gitOf(this.#home, this.#env).text(["worktree", "list", "--porcelain"]);
    const roots = [...listed.matchAll(/^worktree (.+)$/gm)].map(([, root = ""]) => root);
    if (roots.join("\n") !== this.#worktrees.listed) {
      // One that is bare, or whose folder is gone, holds no plan.
      const opened = await Promise.allSettled(roots.map((root) => findRepository(root, this.#env)));
      const repositories = opened.flatMap((each) => (each.status === "fulfilled" ? each.value : []));
      this.#worktrees = { listed: roots.join("\n"), repositories };
    }
    return [this.#home, ...this.#worktrees.repositories.filter(({ root }) => root !== this.#home.root)];
  }

  #summarize(id: string, planPaths: PlanPaths): PlanSummary {
    const worktree = planPaths.root === this.#home.root ? undefined : planPaths.root;
    const summary = { id, title: "", path: planPaths.planPath, worktree, done: 0, total: 0 };
    try {
      const { title, verdict, tasks } = this.read(planPaths).view.status;
      const all = countedTasks(tasks);
      return {
        ...summary,
        title,
        verdict,
        done: all.filter(({ state }) => state === "done").length,
        total: all.length,
      };
    } catch {
      // One bad plan must not hide the others. Opening it shows the error.
      return summary;
    }
  }
}

export const idOf = ({ plan }: PlanPaths): string => createHash("sha256").update(plan).digest("hex").slice(0, 12);
