import { spendOf } from "../../core/budget.ts";
import { PawlError } from "../../core/errors.ts";
import type { Comment } from "../../core/forge.ts";
import type { IssueOrigin } from "../../core/issue/view.ts";
import type { State } from "../../core/run/state.ts";
import { withinLimit } from "../../forge/text.ts";
import type { Entry } from "../../ledger/entry.ts";
import { fold, readHistory } from "../../ledger/read.ts";
import { forReading } from "../../plan/markdown/stamps.ts";
import { readIfPresent } from "../../system/disk.ts";
import { headToPush, pushBranch } from "../pull/push.ts";
import { isTagged, tagged } from "./comments.ts";
import type { IssueContext } from "./issue-context.ts";
import { openQuestions } from "./questions.ts";
import { recordRef, writeRecord } from "./record.ts";
import { readIssueState, writeIssueState } from "./state-file.ts";

const PLAN_NOTICE = "*pawl rewrites this comment as it works. To change the plan, reply instead of editing it.*";
const SETTLED = "This question is settled.";

/** Makes the forge show what the ledger says. It keeps no queue: a write that failed is still a difference later. */
export class Publisher {
  readonly #context: IssueContext;
  readonly #origin: IssueOrigin;
  /** The newest record that may be on origin, where a push can land while its reply is lost. */
  #sent: IssueOrigin["record"];
  #isDue = false;
  #quietUntil = 0;
  #lastError = "";

  constructor(context: IssueContext, origin: IssueOrigin) {
    this.#context = context;
    this.#origin = origin;
    this.#sent = origin.record;
  }

  /** For a run to call. A forge that fails must not hold up the local work. */
  async afterEvent(entry: Entry): Promise<void> {
    this.#isDue ||= isMilestone(entry);
    if (!this.#isDue || Date.now() < this.#quietUntil || this.#context.signal.aborted) return;
    try {
      await this.publish();
      this.#isDue = false;
    } catch (error) {
      if (this.#context.signal.aborted) return;
      if (!(error instanceof PawlError)) throw error;
      this.#quietUntil = Date.now() + 4 * this.#context.timing.poll;
      if (this.#lastError !== error.constructor.name) this.#context.note(`${error.message} The work goes on here.`);
      this.#lastError = error.constructor.name;
    }
  }

  /** The push comes first: it proves the claim, and no comment then tells of work that origin lacks. */
  async publish(): Promise<void> {
    const { planPaths, tracker, key } = this.#context;
    const { entries } = readHistory(planPaths);
    const state = fold(entries);
    await this.push(state);
    const documents = { design: readIfPresent(planPaths.discovery), plan: readIfPresent(planPaths.plan) };
    const questions = openQuestions(entries, state);
    const comments = await tracker.comments(key);
    if (documents.design) await this.comment("design", documents.design, "discovery.md", comments);
    if (documents.plan && state.tasks.size > 0) {
      await this.comment("plan", `${PLAN_NOTICE}\n\n${forReading(documents.plan)}`, "plan.md", comments);
    }
    for (const { name, text } of questions) await this.comment(name, text, "progress.md", comments);
    for (const { body } of comments) {
      const name = /^<!-- pawl:(question \w+)/.exec(body)?.[1];
      if (!name || body.includes(SETTLED) || questions.some((open) => open.name === name)) continue;
      await tracker.putComment(
        key,
        isTagged(name),
        withinLimit(body.replace("\n", `\n*${SETTLED}*\n\n`), "It is settled."),
      );
    }
    this.#remember({ phase: state.stage.name });
  }

  /** The branch and the record land together or not at all. */
  async push({ spent }: Pick<State, "spent">, verified = this.#sent?.facts.verified): Promise<void> {
    const { branch, base, pushed, record } = this.#origin;
    const head = await headToPush(this.#context, this.#origin);
    const next = await writeRecord(
      this.#context,
      { branch, base, head, verified, usd: spent.usd, tokens: spendOf(spent).tokens || undefined },
      this.#sent,
    );
    if (next === record && head === pushed) return;

    this.#sent = next;
    await pushBranch(this.#context, this.#origin, head, { ref: recordRef(this.#context.key), to: next.commit });
    this.#origin.record = next;
  }

  /** Posts or edits. `file` is where in the record the whole text is, should it be too long. */
  async comment(name: string, text: string, file: string, seen: Comment[] = []): Promise<void> {
    const { tracker, key, mask, planPaths, claim, note } = this.#context;
    const whereRest = `For the rest: \`git fetch origin ${recordRef(key)} && git show FETCH_HEAD:${file}\``;
    const body = tagged(name, mask(text).trim(), whereRest);
    const found = seen.findLast(isTagged(name));
    claim.signal.throwIfAborted();
    const { id } = found?.body.trim() === body ? found : await tracker.putComment(key, isTagged(name), body);
    const { comments = {} } = readIssueState(planPaths) ?? {};
    if (comments[name] === id) return;
    if (comments[name]) note(`The ${name.split(" ")[0]} comment had been deleted, and is posted again.`);
    this.#remember({ comments: { ...comments, [name]: id } });
  }

  #remember(more: { phase?: string; comments?: Record<string, Comment["id"]> }): void {
    const { planPaths, key: issue, forge } = this.#context;
    const known = { phase: "INITIALIZING", comments: {}, ...readIssueState(planPaths) };
    writeIssueState(planPaths, { ...known, issue, repo: forge.repo, branch: this.#origin.branch, ...more });
  }
}

/** Whether there is now something that people should see, or that another clone must count or not do again. */
function isMilestone(entry: Entry): boolean {
  if (entry.type === "call-ended" || entry.type === "job-ended")
    return entry.data.usage !== undefined && Object.values(spendOf(entry.data.usage)).some(Boolean);
  if (entry.type === "save-ended") return /\/(discovery|plan)\.md$/.test(entry.data.path);
  return entry.type === "commit-ended" || entry.type === "attempt-failed" || entry.type === "task-blocked";
}
