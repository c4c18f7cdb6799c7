import { commandLine, lastCommand } from "../commands/last-command.ts";
import type { EpicStatus, StoryStatus } from "../core/epic/status.ts";
import type { IssueKey } from "../core/issue-key.ts";
import type { Status } from "../core/run/status.ts";
import { epicFolder } from "../delivery/epic/cache.ts";
import type { Repository } from "../workspace/repository.ts";
import type { EpicSummary } from "./api.ts";

/** A story's plan, if this clone has it. */
type PlanOfStory = (issue: IssueKey) => { id: string; status?: Status } | undefined;

/** An epic as it was cached, brought up to date by the plans of its stories. */
export function summarizeEpic(repository: Repository, epic: EpicStatus, planOf: PlanOfStory): EpicSummary {
  const plans = new Map(epic.stories.map(({ issue }) => [issue, planOf(issue)]));
  const command = lastCommand(epicFolder(repository, epic.epic));
  const isStaying = [...plans.values()].some((plan) => plan?.status?.reserved);
  const isOver = epic.stories.every(({ state }) => state === "merged");
  return {
    ...epic,
    stories: epic.stories.map((story) => withPlan(story, plans.get(story.issue)?.status)),
    plans: Object.fromEntries([...plans].map(([issue, plan]) => [issue, plan?.id ?? ""])),
    next: command ? commandLine(command) : `pawl epic ${epic.epic}`,
    resume: command && epic.verdict !== "RUNNING" && !isStaying && !isOver ? commandLine(command) : undefined,
  };
}

function withPlan(story: StoryStatus, status: Status | undefined): StoryStatus {
  if (!status || story.state === "merged") return story;
  const blocked = status.tasks.find(({ block }) => block);
  const isAnswered = story.awaitsApproval && !status.gate;
  const stopped = isAnswered ? undefined : (story.reason ?? (story.state === "ejected" ? status.reason : undefined));
  const reason = blocked ? `${blocked.id} is blocked. ${blocked.block?.reason}` : stopped;
  return { ...story, reason, awaitsApproval: status.gate !== undefined };
}
