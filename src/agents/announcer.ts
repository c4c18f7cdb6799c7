import type { AgentEvent } from "./adapter.ts";
import type { AgentRequest } from "./agent.ts";

const MAX_ACTIVITY = 120;
/** Until the model has answered, a session may not be saved, or may not hold the prompt. */
const ANSWERS: AgentEvent["type"][] = ["tool-started", "text", "finished"];

/** Tells the caller what the agent is doing, and its session once that is worth resuming. */
export function announcer({ onSession, onActivity }: AgentRequest): (event: AgentEvent) => void {
  let opened: string | undefined;
  let announced: string | undefined;
  return (event) => {
    if (event.type === "session") opened = event.id;
    if (opened && opened !== announced && ANSWERS.includes(event.type)) {
      announced = opened;
      onSession(opened);
    }
    if (event.type === "tool-started") onActivity(oneLine(event.text));
    if (event.type === "retrying") onActivity(oneLine(`Retrying: ${event.failure.error}`));
  };
}

const oneLine = (text: string): string =>
  text
    .slice(0, MAX_ACTIVITY)
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
