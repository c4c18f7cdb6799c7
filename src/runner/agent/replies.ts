import { PawlError } from "../../core/errors.ts";
import { readFindings, readSignal } from "../../core/replies.ts";
import type { Size } from "../../core/run/drafts.ts";
import type { Answer, Topic } from "../../core/run/events.ts";
import { MAX_PARTS } from "../../core/run/settings.ts";
import { prepareSolution } from "../../knowledge/prepare-solution.ts";
import { readChecklist } from "../../plan/checklist.ts";
import { readPlan } from "../../plan/document.ts";
import type { RunContext } from "../context.ts";

const MAX_DRAFT = 200_000;
const LEVELS = [
  [2, "LOW", "quick"],
  [6, "MEDIUM", "standard"],
  [10, "HIGH", "deep"],
] as const;

type Reader = (reply: string, context: RunContext, task: string) => Answer;

const missed = (missing: string): Answer => ({ end: "void", missing });

const findings: Reader = (reply) => {
  const found = readFindings(reply);
  return found ? { end: "reviewed", findings: found } : missed('It held no readable {"findings":[...]}.');
};

/** What the reply of each read-only role comes to. */
export const READERS: Record<Exclude<Topic, "work">, Reader> = {
  review: findings,
  opinion: findings,
  audit: findings,
  split(reply, { managed }, task) {
    const titles = readChecklist(reply);
    if (titles.length < 2 || titles.length > MAX_PARTS)
      return missed(`It held no checklist of 2 to ${MAX_PARTS} tasks.`);
    const ids = managed.document.newIds(task, titles.length, "split");
    return { end: "divided", parts: ids.map((id, index) => ({ id, title: titles[index] ?? "" })) };
  },
  discover: document((text) => ({ end: "drafted", paper: { kind: "discover", text, size: sizeOf(text) } })),
  plan: document((text, { planPaths }) => {
    try {
      const { plan } = readPlan(text, { path: planPaths.planPath });
      if (plan.tasks.some(({ mark }) => mark !== "open")) return missed("Every box of a new plan must be empty.");
      if (plan.tasks.every(({ optional }) => optional)) return missed("It held no task that is required.");
      return { end: "drafted", paper: { kind: "plan", text } };
    } catch (error) {
      if (!(error instanceof PawlError)) throw error;
      return missed(`It is not a plan: ${error.message}`);
    }
  }),
  compound: document((text, { planPaths, state }) => {
    const signal = readSignal(text);
    if (signal && signal.kind !== "DONE") return { end: "declined", reason: signal.text || "no reusable lesson" };
    const lesson = signal ? text.replace(/.*\n$/, "") : text;
    if (!lesson.trim()) return missed("It held no document.");
    const date = new Date(state.now).toISOString().slice(0, 10);
    return { end: "drafted", paper: { kind: "solution", ...prepareSolution(planPaths.root, lesson, date) } };
  }),
};

/** Models like to put a whole document in a fence, with a word before and after it. */
function document(read: (text: string, context: RunContext) => Answer): Reader {
  return (reply, context) => {
    if (reply.length > MAX_DRAFT) return missed(`It was over ${MAX_DRAFT} characters.`);
    const lines = reply.replaceAll("\r\n", "\n").trim().split("\n");
    const opening = lines.findIndex(
      (line, row) => /^`{3,}(markdown|md)\s*$/.test(line) || (row === 0 && /^`{3,}\s*$/.test(line)),
    );
    const closing = lines.findLastIndex((line) => /^`{3,}\s*$/.test(line));
    const isWrapped = opening >= 0 && closing > opening && !lines.slice(0, opening).some((line) => /^[#*-]/.test(line));
    const text = (isWrapped ? lines.slice(opening + 1, closing) : lines).join("\n").trim();
    return text ? read(`${text}\n`, context) : missed("It was empty.");
  };
}

function sizeOf(discovery: string): Size {
  const stated = /complexity\W{1,8}(\d+|low|medium|high|critical)\b/i.exec(discovery)?.[1]?.toUpperCase();
  const [, , usual = "deep"] = LEVELS.find(([most, name]) => Number(stated) <= most || stated === name) ?? [];
  const depth = /depth\W{1,8}(quick|standard|deep)\b/i.exec(discovery)?.[1]?.toLowerCase();
  return { complexity: stated ?? "not stated", depth: depth ?? (stated ? usual : "standard") };
}
