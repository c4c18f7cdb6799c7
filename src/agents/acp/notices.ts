import type { AgentEvent, Clock } from "../adapter.ts";
import { classify } from "../classify.ts";

const GAVE_UP = /^Error: Failed to get response from the AI model/;

/**
 * For an agent that sends its own notices as if the model had said them, each whole in one piece, and ends a failed
 * turn as if it had gone well. The turn failed if its very last piece is an error that pawl knows.
 */
export function noticeReader(): (event: AgentEvent, clock: Clock) => AgentEvent[] {
  let last = "";
  return (event, clock) => {
    if (event.type === "text") {
      last = event.text;
      return last.startsWith("Info: ") ? [] : [event];
    }
    if (event.type !== "finished" || !last.startsWith("Error: ")) return [event];
    const failure = classify(last, clock, { otherwise: GAVE_UP.test(last) ? "outage" : undefined });
    return [failure.kind === "crash" ? event : { type: "failed", failure }];
  };
}
