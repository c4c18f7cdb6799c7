// What a scripted agent does in one call. A step is an object, or a function from the call to one:
//   write    files to write, or with `undefined` to remove
//   say      the reply, which is read for signals and findings as a real one is
//   fail     an AgentFailure, or its kind
//   answer   more fields for the Answer, such as `suspicions` or `denials`
//   session  the session that the agent opens
//   usage    what the call cost
//   takes    how many milliseconds it lasts, in which jobs may end and start
//   meanwhile  `(world) => …`, for what happens meanwhile: `world.now += 60_000`, or a person's decision
//   end      "crash" or "interrupt": pawl ends during the call, after the files are written
// The call has `task`, `tasks` (those of a batch), `agent`, `session`, `try` and `files`.

/** Several steps in one call. */
export const all =
  (...steps) =>
  (call) => {
    const parts = steps.map((step) => stepFor(step, call));
    return Object.assign({}, ...parts, { write: Object.assign({}, ...parts.map((part) => part.write)) });
  };

export const stepFor = (step, call) => (typeof step === "function" ? stepFor(step(call), call) : step);

export const write = (files) => ({ write: files });
export const say = (text) => ({ say: text });
export const idle = {};
export const good = ({ tasks }) => write(Object.fromEntries(tasks.map((id) => [`${id}.txt`, "works"])));
/** Turns the default check red. */
export const bad =
  (why = "it is wrong") =>
  ({ task }) =>
    write({ [`${task}.txt`]: `BROKEN: ${why}` });
export const fail = (kind, more = {}) => ({ fail: { kind, error: kind, ...more } });
export const crash = { end: "crash" };
export const interrupt = { end: "interrupt" };
export const takes = (ms) => ({ takes: ms });
export const meanwhile = (act) => ({ meanwhile: act });

export const approve = say('{"findings":[]}');
export const object = (problem, { severity = "BLOCKER", location = "a.txt:1" } = {}) =>
  say(JSON.stringify({ findings: [{ severity, location, problem, fix: "Mend it." }] }));

/** Removes a test, which the guard notices. */
export const removeTest = (path = "a.test.js") => ({
  write: { [path]: undefined },
  answer: { suspicions: [{ kind: "test-removed", paths: [path], detail: `${path} is gone.`, allowedBy: "tests" }] },
});

// What a person does between runs, or `meanwhile`. Each is a function of the world.
const about = (kind) => (task, hint) => (world) => world.ask({ kind, task, hint });
export const [retry, skip, split, restore, rewind] = ["retry", "skip", "split", "restore", "rewind"].map(about);
export const decide = (decision) => (world) => world.ask(decision);
export const edit = (files) => (world) => world.edit(files);
export const editPlan = (change) => (world) => world.editPlan(change);
export const script = (agent) => (world) => world.script(agent);
/** Sets what is outside the tree, for checks to look at: `world.outside.isDown`. */
export const outside = (facts) => (world) => Object.assign(world.outside, facts);
