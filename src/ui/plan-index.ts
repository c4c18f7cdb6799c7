import { hash } from "node:crypto";
import { statSync } from "node:fs";
import { basename, join } from "node:path";
import { PawlError } from "../core/errors.ts";
import type { IssueKey } from "../core/issue-key.ts";
import type { Status } from "../core/run/status.ts";
import { knownEpics } from "../delivery/epic/cache.ts";
import { slugFor } from "../delivery/issue/issue-plan.ts";
import { findPlans } from "../plan/locate.ts";
import { countedTasks } from "../report/attention.ts";
import { startedPlans } from "../runner/start/locate.ts";
import { type PlanPaths, planPathsOf } from "../runner/start/plan-paths.ts";
import { followPointer } from "../runner/start/plan-worktree.ts";
import type { Environment } from "../system/supervisor-types.ts";
import { findRepository, gitOf, type Repository } from "../workspace/repository.ts";
import type { Listing, PlanSummary, SearchResult } from "./api.ts";
import { summarizeEpic } from "./load-epic.ts";
import { changeKey, type LoadedPlan, loadPlanView } from "./load-plan.ts";
import { taskMatcher } from "./match.ts";

const MOST_MATCHES = 200;

/** The plans of all the repository's working trees. What it remembers is only what the files said when last read. */
export class PlanIndex {
  readonly home: Repository;
  readonly #env: Environment;
  #worktrees = { listed: "", repositories: [] as Repository[] };
  #plans = new Map<string, PlanPaths>();
  readonly #readings = new Map<string, { stamp: string; loaded: LoadedPlan }>();

  constructor(home: Repository, env: Environment) {
    this.home = home;
    this.#env = env;
  }

  async list(): Promise<Listing> {
    await this.#discover();
    const plans = [...this.#plans].map(([id, planPaths]) => this.#summarize(id, planPaths));
    const bySlug = new Map([...this.#plans].reverse().map(([id, planPaths]) => [planPaths.slug, { id, planPaths }]));
    const planOfStory = (issue: IssueKey) => {
      const plan = bySlug.get(slugFor(issue));
      return plan && { id: plan.id, status: this.#statusOf(plan.planPaths) };
    };
    const epics = knownEpics(this.home).map((epic) => summarizeEpic(this.home, epic, planOfStory));
    return { repository: basename(this.home.root), plans, epics };
  }

  async find(id: string): Promise<PlanPaths> {
    if (!this.#plans.has(id)) await this.#discover();
    const planPaths = this.#plans.get(id);
    if (!planPaths) throw new PawlError("usage", "That plan is not in this repository.", "Choose one from the list.");
    return followPointer(planPaths);
  }

  async search(query: string): Promise<SearchResult> {
    const isMatch = taskMatcher(query);
    await this.#discover();
    const matches = [...this.#plans].flatMap(([id, planPaths]) => {
      const { title = "", tasks = [] } = this.#statusOf(planPaths) ?? {};
      const plan = { id, title, path: planPaths.address };
      return tasks.filter((task) => isMatch(task, `${title} ${plan.path}`)).map((task) => ({ plan, task }));
    });
    return { matches: matches.slice(0, MOST_MATCHES), total: matches.length };
  }

  read(planPaths: PlanPaths): LoadedPlan {
    const stamp = changeKey(planPaths);
    const known = this.#readings.get(planPaths.store);
    const loaded = known?.stamp === stamp ? known.loaded : loadPlanView(planPaths);
    this.#readings.set(planPaths.store, { stamp, loaded });
    return loaded;
  }

  async #discover(): Promise<void> {
    const ranAt = ({ ledger }: PlanPaths) => statSync(ledger, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    const everywhere = await Promise.all((await this.#repositories()).map(startedPlans));
    const started = everywhere.flat().sort((one, other) => ranAt(other) - ranAt(one));
    // Every working tree has a copy of the committed plans, so those that never ran are listed only from here.
    const found = findPlans(this.home.root).map((path) => followPointer(planPathsOf(this.home, path)));
    this.#plans = new Map([...started, ...found].map((planPaths) => [this.#idOf(planPaths), planPaths]));
  }

  /** A plan that is sent from here to a worktree keeps its id, so that a page which is open follows it. */
  #idOf({ root, address, store }: PlanPaths): string {
    const isFromHere = followPointer(planPathsOf(this.home, address)).store === store;
    return hash("sha256", join(isFromHere ? this.home.root : root, address)).slice(0, 12);
  }

  async #repositories(): Promise<Repository[]> {
    const listed = await gitOf(this.home, this.#env).text(["worktree", "list", "--porcelain"]);
    const roots = [...listed.matchAll(/^worktree (.+)$/gm)].map(([, root = ""]) => root);
    if (roots.join("\n") !== this.#worktrees.listed) {
      // One that is bare, or whose folder is gone, holds no plan.
      const opened = await Promise.allSettled(roots.map((root) => findRepository(root, this.#env)));
      const repositories = opened.flatMap((each) => (each.status === "fulfilled" ? each.value : []));
      this.#worktrees = { listed: roots.join("\n"), repositories };
    }
    return [this.home, ...this.#worktrees.repositories.filter(({ root }) => root !== this.home.root)];
  }

  #summarize(id: string, planPaths: PlanPaths): PlanSummary {
    const worktree = planPaths.root === this.home.root ? undefined : planPaths.root;
    const { title = "", verdict, tasks = [] } = this.#statusOf(planPaths) ?? {};
    const all = countedTasks(tasks);
    const done = all.filter(({ state }) => state === "done").length;
    return { id, title, path: planPaths.address, slug: planPaths.slug, worktree, verdict, done, total: all.length };
  }

  /** One bad plan must not hide the others. Opening it shows the error. */
  #statusOf(planPaths: PlanPaths): Status | undefined {
    try {
      return this.read(planPaths).view.status;
    } catch {
      return undefined;
    }
  }
}
