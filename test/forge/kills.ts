import { hash } from "node:crypto";

/**
 * Repeats a command until it ends by itself. pawl is killed once just before each kind of write reaches the forge,
 * and once just after, with the reply lost. Gives the last run, and the kinds. With `isEach`, writes that differ in
 * what they say are different kinds.
 */
export async function runThroughWriteKills(hub, clone, args, only = /./, { isEach = false } = {}) {
  const killed = new Set();
  const { intercept } = hub;
  let run;
  hub.intercept = async (request, pass) => {
    const { write, body } = request;
    // pawl's comments differ in their tag, and its markers in their fence.
    const about = /<!-- pawl:[\w-]+|maverick-\w+/.exec(write?.startsWith("push") ? "" : body)?.[0];
    // A push begins with the old commit and the new.
    const content = write && isEach ? hash("sha1", write.startsWith("push") ? body.subarray(0, 85) : body) : "";
    const kind = write && [write.replace(/\d+/g, "N"), about, content].filter(Boolean).join(" ");
    const moment = kind && only.test(kind) && ["before", "after"].find((each) => !killed.has(`${each} ${kind}`));
    if (!moment) return intercept ? intercept(request, pass) : pass();
    killed.add(`${moment} ${kind}`);
    if (moment === "after") await pass();
    run.child.kill("SIGKILL");
  };
  let ended;
  do {
    run = clone.start(...args);
    ended = await run.ended;
  } while (ended.signal === "SIGKILL");
  hub.intercept = intercept;
  return { ...ended, killed: [...killed].join("\n") };
}
