import { appendFileSync } from "node:fs";
import { dirname } from "node:path";
import { proveChange } from "../commands/prove.ts";
import { status } from "../commands/queries.ts";
import { PawlError } from "../core/errors.ts";
import type { Signal } from "../core/replies.ts";
import { formatDeadEnd } from "../knowledge/scratchpad.ts";
import { findSolutions } from "../knowledge/solutions.ts";
import { clipped, paragraphs, quoted, section } from "../prompts/text.ts";
import { tally } from "../report/attention.ts";
import { locatePlan } from "../runner/start/locate.ts";
import { makeFolder } from "../system/disk.ts";
import { findRepository } from "../workspace/repository.ts";
import { ClientRun, type StoppingPoint } from "./client-run.ts";

const HOW_TO_REPLY =
  "You are in an interactive session. In place of a last PAWL: line, call `submit` with that signal and note, or `block`.";

/** What the tools do for one client. */
export class McpTools {
  #run?: ClientRun;
  #plan?: string;
  #proving?: Promise<unknown>;
  readonly #closing = new AbortController();

  async status(plan = this.#plan): Promise<string> {
    return JSON.stringify(await status({ plan }));
  }

  async next(plan = this.#plan): Promise<string> {
    if (!this.#run || this.#run.isOver) {
      this.#plan = (await locatePlan({ plan }, "work")).plan;
      // Another call may have started a run meanwhile.
      if (!this.#run || this.#run.isOver) this.#run = new ClientRun({ plan: this.#plan });
    }
    return describe(await this.#run.stoppingPoint);
  }

  async submit(signal: Signal): Promise<string> {
    if (!this.#run || this.#run.isOver) throw new PawlError("usage", "No task is open.", "Call next_task first.");
    return describe(await this.#run.submit(signal));
  }

  async prove(base: string | undefined, cancelled: AbortSignal): Promise<string> {
    const proving = proveChange({ base, signal: AbortSignal.any([cancelled, this.#closing.signal]) });
    this.#proving = proving.catch(() => {});
    return JSON.stringify((await proving) ?? "It was interrupted.");
  }

  async noteDeadEnd(tried: string, why: string, plan = this.#plan): Promise<string> {
    const { scratchpad } = await locatePlan({ plan }, "look");
    makeFolder(dirname(scratchpad));
    appendFileSync(scratchpad, formatDeadEnd(Date.now(), tried, [`Failed because: ${why}`]));
    return "Recorded. Later attempts are shown it.";
  }

  async search(query: string): Promise<string> {
    const { root } = await findRepository(process.cwd(), process.env);
    const found = findSolutions(root, query).map(({ path, text }) => section(path, quoted(clipped(text, 6000, path))));
    return paragraphs(...found) || "No solution matches.";
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.all([this.#run?.interrupt(), this.#proving]);
  }
}

function describe(stoppingPoint: StoppingPoint): string {
  const messages = stoppingPoint.messages.join("\n");
  if ("prompt" in stoppingPoint) return paragraphs(messages, stoppingPoint.prompt.trimEnd(), HOW_TO_REPLY);
  const { verdict, reason, error, hints } = stoppingPoint.status;
  if (stoppingPoint.isPaused) return paragraphs(messages, `${tally(stoppingPoint.status)}. Call next_task to go on.`);
  return paragraphs(
    messages,
    `${verdict}: ${tally(stoppingPoint.status)}. ${reason}`,
    error && quoted(error),
    hints.join("\n"),
  );
}
