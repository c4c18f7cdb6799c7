import { readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { PawlError } from "../core/errors.ts";
import { spansByTask, timeIn } from "../core/history.ts";
import type { Status, TaskStatus } from "../core/run/status.ts";
import type { AttributedEntry } from "../ledger/attempts.ts";
import type { Report } from "../report/blocks.ts";
import { combinedReport, planReport } from "../report/document.ts";
import type { Artifact, Facts, TaskFacts } from "../report/facts.ts";
import { filesByTask, planChange } from "../report/read-changes.ts";
import { currentState, statusAt } from "../runner/start/current-state.ts";
import { locatePlan, type PlanAddress, startedPlans } from "../runner/start/locate.ts";
import type { PlanPaths } from "../runner/start/plan-paths.ts";
import { type Mask, secretMask } from "../system/secrets.ts";
import { findRepository, gitOf } from "../workspace/repository.ts";
import { loadHistory } from "./history.ts";
import { picturesByTask } from "./report-pictures.ts";

const MAX_ARTIFACT_BYTES = 200_000;

/** The report on one plan. Like all here, it writes nothing. */
export async function reportOn(address: PlanAddress = {}): Promise<Report> {
  const { status, facts } = await readPlanFacts(await locatePlan(address, "look"), address);
  return planReport(status, facts);
}

/** The report on every plan that has run or is queued in this working tree, in the order that they ran. */
export async function reportOnAll(address: PlanAddress = {}): Promise<Report> {
  const started = await startedPlans(await findRepository(address.cwd ?? process.cwd(), address.env ?? process.env));
  if (started.length === 0) throw new PawlError("usage", "No plan has run here.", "Run one: pawl work PLAN.md");
  const plans = [];
  for (const planPaths of started.reverse()) plans.push(await readPlanFacts(planPaths, address));
  return combinedReport(plans.sort((one, other) => Number(!one.facts.at) - Number(!other.facts.at)));
}

async function readPlanFacts(planPaths: PlanPaths, address: PlanAddress): Promise<{ status: Status; facts: Facts }> {
  const { env = process.env } = address;
  const current = currentState(planPaths);
  const status = statusAt(planPaths, current);
  const git = gitOf(planPaths.repository, env);
  const [change, files] = await Promise.all([
    planChange(git, current.state, status.delivery?.base),
    filesByTask(git, current.state),
  ]);
  const { attributed, attempts, timeline } = loadHistory(planPaths);
  const passed = passedByTask(attributed);
  const spans = spansByTask(timeline.spans);
  const batches = new Map(attempts.flatMap(({ tasks }) => tasks.map((id) => [id, tasks])));
  const entries = attributed.map(({ entry }) => entry);
  const pictures = picturesByTask(entries, address.cwd ?? process.cwd());
  const mask = secretMask(env);
  function factsOf({ id, state: now, artifacts = [], greenBefore = [] }: TaskStatus): TaskFacts {
    const isDone = now === "done";
    return {
      files: files.get(id),
      passed: isDone ? (passed.get(id) ?? []).filter((name) => !greenBefore.includes(name)) : [],
      ms: timeIn(spans.get(id), "agent", "check"),
      sharedWith: (batches.get(id) ?? []).filter((other) => other !== id),
      pictures: pictures.get(id),
      artifacts: isDone ? artifacts.map((path) => readArtifact(planPaths.root, path, mask)) : [],
    };
  }
  const tasks = new Map(status.tasks.map((task) => [task.id, factsOf(task)]));
  return { status, facts: { at: timeline.last.at, change, tasks } };
}

/** The checks that passed when each task was last checked. */
function passedByTask(attributed: AttributedEntry[]): Map<string, string[]> {
  return new Map(
    attributed.flatMap(({ entry, tasks }) => {
      if (entry.type !== "check-ended") return [];
      const passed = (entry.data.results ?? []).filter(({ status }) => status === "passed").map(({ name }) => name);
      return tasks.map((id) => [id, passed]);
    }),
  );
}

function readArtifact(root: string, path: string, mask: Mask): Artifact {
  const file = join(root, path);
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) return { path, omitted: "The file is no longer there." };
  // A report gets posted, so a link must not lead it to a private file.
  if (!realpathSync(file).startsWith(`${root}/`)) return { path, omitted: "It is a link that leaves the repository." };
  if (stats.size > MAX_ARTIFACT_BYTES) return { path, omitted: "It is over the limit of 200 kB. Read it in place." };
  const text = new TextDecoder().decode(readFileSync(file));
  if (text.includes("\0")) return { path, omitted: "It is not UTF-8 text." };
  return text.trim() ? { path, text: mask(text) } : { path, omitted: "The file is empty." };
}
