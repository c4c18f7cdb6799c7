import type { PlanStatus } from "../../core/plan.ts";
import type { Line } from "./lines.ts";

const SPELLINGS: Record<PlanStatus, string> = {
  PENDING: "PENDING|TODO|NOT[ _]STARTED",
  IN_PROGRESS: "IN[ _-]PROGRESS",
  COMPLETED: "COMPLETED?|DONE",
};

/** Both patterns capture what comes before the status, and then the status. */
export const PHASE_STATUS = new RegExp(`( ?\\[)(${Object.values(SPELLINGS).join("|")}|BLOCKED)\\]`, "i");
const STATUS_LINE = /^([\s>-]{0,8}\*{0,2}Status\*{0,2}:\P{L}{0,12})([\p{L}_]+(?:[ -][\p{L}_]+){0,5})/iu;

const patternFor = ({ kind }: Line) => (kind === "heading" ? PHASE_STATUS : STATUS_LINE);

export const holdsStatus = (line: Line): boolean =>
  ["heading", "text", "item"].includes(line.kind) && patternFor(line).test(line.text);

/** A status that already means the same keeps its spelling. */
export function writeStatus(line: Line, status: PlanStatus): void {
  line.raw = line.raw.replace(patternFor(line), (found, before: string, word: string) =>
    new RegExp(`^(?:${SPELLINGS[status]})$`, "i").test(word)
      ? found
      : before + status + found.slice(before.length + word.length),
  );
}
