import { parseCommand } from "../../checks/placeholders.ts";
import type { Selection } from "../../checks/results/runners.ts";
import { type CheckExecution, runCheck } from "../../checks/run-check.ts";
import type { Check } from "../../core/checks.ts";
import { mayReusePass, recoveriesFor, stopsAtFailure } from "../../core/run/check-policy.ts";
import { isExcused } from "../../core/run/known-failures.ts";
import type { Failed } from "../../core/run/state.ts";
import { limitsOf } from "../../settings/resolve.ts";
import type { Open, RunContext } from "../context.ts";
import { pathsBetween } from "../git/capture-changes.ts";
import { checksFor } from "./check-sources.ts";
import { repeatAndJudge } from "./repeat-check.ts";

/** How many times as long as its first run a check may take, unless `limits.check` is set. */
const SLACK = 5;
const NEVER = new AbortController().signal;

/** One pass over the checks of a request. It starts again after each fix, so that every result is of the same tree. */
export class CheckRound {
  /** The commands that were run to mend a failure, and the paths that they wrote. */
  readonly fixes: string[] = [];
  readonly fixed = new Set<string>();
  readonly #context: RunContext;
  readonly #request: Open<"check-started">;
  readonly #changed: string[];
  readonly #tried = new Set<string>();
  readonly #fixers = new Set<string>();
  #runs = 0;

  constructor(context: RunContext, request: Open<"check-started">, changed: string[]) {
    this.#context = context;
    this.#request = request;
    this.#changed = changed;
  }

  /** Gives nothing when it is interrupted. */
  async run(): Promise<CheckExecution[] | undefined> {
    const all: CheckExecution[] = [];
    const byCommand = new Map<string, CheckExecution>();
    for (const check of checksFor(this.#context, this.#request)) {
      const key = this.#keyOf(check);
      const twin = byCommand.get(key) ?? this.#passedHere(key);
      const ran = twin ? { ...twin, check, result: { ...twin.result, name: check.name } } : await this.#judged(check);
      if (!ran) return undefined;
      byCommand.set(key, ran);
      all.push(ran);
      // Whether an old failure is excused depends on the gate.
      const isClean = ran.result.status === "passed" && !ran.result.excused;
      if (isClean && this.fixes.length === 0 && !this.#request.suspect) this.#context.passes.set(key, ran);
      if (ran.result.status !== "failed" || isExcused(this.#context.state, this.#request, ran.result)) continue;
      if (await this.#recover(check, ran.result, ran.remedy)) return this.run();
      if (stopsAtFailure(this.#request)) break;
    }
    return all;
  }

  /** All that a check's result rests on, but for the ignored files and the world outside. */
  #keyOf({ run, dir, when }: Check): string {
    const looksAtChanges = when || parseCommand(run).some((part) => typeof part !== "string");
    return JSON.stringify([this.#context.recorded().tree, run, dir, when, looksAtChanges && this.#changed]);
  }

  #passedHere(key: string): CheckExecution | undefined {
    const { state, passes } = this.#context;
    return this.fixes.length === 0 && mayReusePass(state, this.#request) ? passes.get(key) : undefined;
  }

  /** Tries one free way past a failure, if any is left. */
  async #recover(check: Check, failed: Failed, remedy: string | undefined): Promise<boolean> {
    const { name, tier, dir, fix } = check;
    for (const recovery of recoveriesFor(this.#request, check, failed)) {
      if (recovery === "remedy") {
        if (remedy && isFirst(this.#context.remedies, `${dir} ${remedy}`)) {
          return this.#fix({ name: `remedy for ${name}`, tier, run: remedy, dir });
        }
      } else if (recovery === "fix" && fix) {
        // A linter's fix may undo a formatter's, so each check that fixes gives the others one more turn.
        const turn = this.#fixers.add(name).size;
        if (isFirst(this.#tried, `fix ${turn} ${name}`))
          return this.#fix({ ...check, name: `fix for ${name}`, run: fix });
      } else if (isFirst(this.#tried, `${recovery} ${name}`)) return true;
    }
    return false;
  }

  async #fix(fix: Check): Promise<true> {
    const { workspace, mask } = this.#context;
    const before = await workspace.snapshot();
    const ran = await this.#execute(fix);
    if (ran) this.#context.showCheck(fix.name, ran.result);
    this.fixes.push(mask(fix.run));
    if (this.#request.purpose === "baseline") return true;
    for (const path of await pathsBetween(this.#context, before, await workspace.snapshot())) this.fixed.add(path);
    return true;
  }

  async #judged(check: Check): Promise<CheckExecution | undefined> {
    const first = await this.#execute(check);
    const ran =
      first && (await repeatAndJudge(this.#context, this.#request, first, (only) => this.#execute(check, only)));
    if (ran) this.#context.showCheck(check.name, ran.result);
    return ran;
  }

  async #execute(check: Check, only?: Selection): Promise<CheckExecution | undefined> {
    const { planPaths, repository, env, supervisor, mask, settings, state, signal } = this.#context;
    const { seq, purpose } = this.#request;
    this.#context.showCheck(check.name);
    const grown = Math.max(limitsOf(settings).check, SLACK * (state.checks.firstMs.get(check.name) ?? 0));
    const ran = await runCheck(check, {
      root: repository.root,
      env,
      supervisor,
      mask,
      changed: this.#changed,
      only,
      everything: purpose === "baseline" || this.#changed.length === 0,
      log: planPaths.log(seq, `${++this.#runs}-${check.name}.log`),
      timeoutMs: settings.limits?.check ?? grown,
      // What was set up is torn down even after Ctrl-C.
      signal: purpose === "teardown" ? NEVER : signal,
      isSetup: purpose === "setup",
    });
    return ran === "interrupted" ? undefined : { ...ran, check };
  }
}

const isFirst = (tried: Set<string>, key: string) => !tried.has(key) && Boolean(tried.add(key));
