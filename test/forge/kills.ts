/**
 * Repeats a command until it ends by itself. pawl is killed once just before each kind of write reaches the forge,
 * and once just after, with the reply lost. Gives the last run, and the kinds.
 */
export async function runThroughWriteKills(hub, clone, args, only = /./) {
  const killed = new Set();
  let run;
  hub.intercept = async ({ write, body }, pass) => {
    // pawl's comments differ in their tag, and its markers in their fence.
    const about = /<!-- pawl:[\w-]+|maverick-\w+/.exec(write?.startsWith("push") ? "" : body)?.[0];
    const kind = write && [write.replace(/\d+/g, "N"), about].join(" ").trim();
    const moment = kind && only.test(kind) && ["before", "after"].find((each) => !killed.has(`${each} ${kind}`));
    if (!moment) return pass();
    killed.add(`${moment} ${kind}`);
    if (moment === "after") await pass();
    run.child.kill("SIGKILL");
  };
  let ended;
  do {
    run = clone.start(...args);
    ended = await run.ended;
  } while (ended.signal === "SIGKILL");
  hub.intercept = undefined;
  return { ...ended, killed: [...killed].join("\n") };
}
