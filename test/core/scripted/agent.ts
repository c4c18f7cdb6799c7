// Turns a scripted step into what the shell would report of a call.
import { readFindings, readSignal } from "../../../src/core/replies.ts";
import { readChecklist } from "../../../src/plan/checklist.ts";
import { approve, good, say, stepFor } from "./steps.ts";
import { changedPaths, filesOf, withFiles } from "./trees.ts";

export const USUAL_STEPS = {
  work: good,
  review: approve,
  split: say("- [ ] First half\n- [ ] Second half"),
  discover: say("There is no greeting yet."),
  plan: say("- [ ] [T1] Write it\n"),
  compound: say("PAWL: UNCHANGED nothing new"),
};

const unreadable = { end: "void", missing: "It could not be read." };
const findings = (reply) => (readFindings(reply) ? { end: "reviewed", findings: readFindings(reply) } : unreadable);
const draft = (paper) => (paper.text ? { end: "drafted", paper } : unreadable);

/** By topic. */
const READERS = {
  review: findings,
  opinion: findings,
  audit: findings,
  split(reply, world, task) {
    const titles = readChecklist(reply);
    const ids = world.document.newIds(task, titles.length, "split");
    return titles.length < 2 ? unreadable : { end: "divided", parts: ids.map((id, at) => ({ id, title: titles[at] })) };
  },
  discover: (text) => draft({ kind: "discover", text, size: { complexity: "4", depth: "quick" } }),
  plan: (text) => draft({ kind: "plan", text }),
  compound: (text) =>
    readSignal(text)
      ? { end: "declined", reason: readSignal(text).text }
      : draft({ kind: "solution", text, path: "lesson.md" }),
};

/** Plays the next step on `tree`. `base` is where the task's work began. */
export function play(world, { topic, task, tasks = [task], agent, session, try: number }, tree, base = tree) {
  const role = topic === "opinion" || topic === "audit" ? "review" : topic;
  const call = { task, tasks, agent, session, try: number, files: filesOf(tree), world };
  world.calls.push([agent !== "agent" && agent, role, task].filter(Boolean).join(" "));
  const step = stepFor(world.nextStep(role === "work" && task in world.steps ? task : role), call);
  step.meanwhile?.(world);
  if (step.end === "interrupt") world.isInterrupted = true;

  const after = withFiles(tree, step.write);
  const report = (answer) => ({
    ...{ tree: topic === "work" ? after : tree, ms: 1, log: "", usage: step.usage },
    ...{
      answer: { ...answer, ...step.answer },
      isCrash: step.end === "crash",
      session: step.session,
      takes: step.takes,
    },
  });
  if (topic === "work") for (const id of tasks) world.written[id] = changedPaths(base, after);
  if (step.end) return report({ end: "interrupted" });
  if (step.fail) return report({ end: "failed", failure: step.fail, fingerprint: step.fail.error, discarded: [] });
  const reply = step.say ?? "";
  if (topic !== "work") {
    return report(after === tree ? READERS[topic](reply, world, task) : { end: "void", missing: "It edited a file." });
  }
  const { artifacts } = world.planned(task);
  return report({
    ...{ end: "worked", signal: readSignal(reply), summary: reply, denials: [], suspicions: [] },
    files: changedPaths(base, after),
    lines: number && changedPaths(base, after).length,
    unmet: artifacts?.filter((path) => !filesOf(after)[path]).map((path) => `${path} does not exist.`),
  });
}
