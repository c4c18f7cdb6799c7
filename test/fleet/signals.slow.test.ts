import { writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { WRITES_PER_RUN } from "../../src/core/epic/pace.ts";
import { breaks, hasMerged, labelsOn, mergedOn, needs, newEpic, writeStory } from "../epic/support.ts";
import { ONE_FORGE, useForge } from "../forge/forges.ts";
import { serve } from "../forge/front.ts";
import { exited } from "../issue/support.ts";
import { PLAN } from "../support/lifecycle.ts";
import { startModel } from "../support/model-server.ts";
import { lacks } from "../support/programs.ts";
import { fail, hang, isAlive, pause, until } from "../support/project.ts";
import { lacksAgent, realAgent } from "../support/real-agents.ts";
import { sdk, TEMPORAL, useTemporal } from "./temporal.ts";

describe.skipIf(lacks(TEMPORAL)).each(ONE_FORGE)("a fleet, on Temporal and %s", (kind) => {
  const temporal = useTemporal();
  const newHub = useForge(kind);

  async function fleet(bodies, options, settings = {}) {
    const hub = await newHub({ settings: { ...settings, forge: { poll: "30s", pace: 100_000 } } });
    const number = String(await newEpic(hub, bodies));
    const clone = hub.clone(options);
    const there = ["--temporal", temporal.address];
    const start = (...flags) => clone.start("epic", number, ...there, ...flags);
    const send = (...args) => clone.pawl(...args, "--epic", number, ...there);
    return { hub, clone, start, send, epic: (...flags) => start(...flags).ended };
  }

  test("approve, retry, skip and stop arrive as signals, and no secret or work enters the history", async () => {
    const env = { MY_API_KEY: "a-secret-of-this-machine", TEMPORAL_API_KEY: "a-dummy-key", TEMPORAL_TLS: "false" };
    const { hub, clone, send, epic } = await fleet(["", needs(1)], { agent: { work: breaks(1) }, env });
    expect(await send("approve", "1")).toMatchObject(exited(2, "is not running"));
    await temporal.worker(clone, "--lease", "30s", "--jobs", "2");
    const gated = await epic("--merge", "--max-retries", "0");
    expect(gated).toMatchObject(exited(5, "(awaits approval)"));
    const [advice, ...others] = gated.output.match(/(?<=pawl )approve.*/g);
    expect([(await clone.pawl(...advice.split(" "))).code, others]).toEqual([0, []]);
    expect(await send("approve", "2")).toMatchObject(exited(2, "waits at no gate"));
    expect(await epic()).toMatchObject(exited(5, "The plan awaits"));
    const ejected = await epic("--yes");
    expect(ejected).toMatchObject(exited(3, "#1 needs a person"));
    expect(ejected.output).toMatch(/pawl retry 1 "a hint" --epic 3[\s\S]*Next: .* --yes --merge --max-retries 0\n/);
    expect((await hub.comments(1)).map(({ body }) => body).join()).not.toContain("--plan issue-1");

    expect(await send("skip", "2")).toMatchObject(exited(2, "only an ejected story"));
    clone.script({ work: [`env > "$BOX/env"; ${hang}`, writeStory] });
    await send("skip", "1");
    await until(() => clone.fromBox("hanging"));
    expect([await labelsOn(hub, 1), clone.fromBox("env").match(/PAWL_ISSUE=.*|TEMPORAL_API.*/g)]).toEqual([
      [["needs-human"]],
      ["PAWL_ISSUE=2"],
    ]);
    await send("retry", "1", `Use the key ${env.MY_API_KEY}`);
    await until(() => hasMerged(hub, 1));
    expect(mergedOn(hub)).toEqual([1]);
    expect(await clone.sh('cat "$BOX"/prompt-*')).toContain("Use the key [masked]");

    expect((await send("stop")).output).toContain("--yes --merge");
    const [{ workflowId }] = (await temporal.histories(hub.repo)).filter((run) => run.workflowId.endsWith("/3"));
    expect((await temporal.client.workflow.getHandle(workflowId).result()).status.verdict).toBe("INCOMPLETE");
    expect(isAlive(Number(clone.fromBox("hanging")))).toBe(false);

    const runs = await temporal.histories(hub.repo);
    const { History } = sdk("@temporalio/proto").temporal.api.history.v1;
    const bytes = runs.map(({ history }) => Buffer.from(History.encode(history).finish()).toString("latin1")).join();
    expect(bytes).toContain("Story 2");
    for (const text of [hub.tokens.robot, env.MY_API_KEY, "BROKEN", "1 works"]) expect(bytes).not.toContain(text);
    if (process.env.RECORD_HISTORIES) {
      const { historyToJSON } = sdk("@temporalio/common/lib/proto-utils");
      const recorded = runs.map(({ workflowId, history }) => ({
        workflowId,
        history: JSON.parse(historyToJSON(history)),
      }));
      const text = JSON.stringify(recorded).replaceAll(`@${hostname()}`, "@worker");
      writeFileSync(process.env.RECORD_HISTORIES, gzipSync(text));
    }
  });

  test("right blame: a worker at its usage limit hands the story back, and another drains with it", async () => {
    const limit = fail(`usage limit, resets at ${new Date(Date.now() + 3_600_000).toISOString()}`);
    const { hub, clone, start } = await fleet([""], { agent: { work: limit } });
    const tired = await temporal.worker(clone);
    const run = start("--yes", "--merge", "--max-retries", "0");
    await until(() => /Handed back.*Waiting for a worker/s.test(run.seen.stdout), run);
    expect(tired.seen.stdout).toContain("No more stories until");

    hub.writes.length = 0;
    const other = hub.clone({ agent: { work: `${pause}; ${writeStory}` } });
    const fresh = await temporal.worker(other);
    await until(() => other.fromBox("hanging"), fresh);
    fresh.child.kill("SIGTERM");
    await until(() => fresh.seen.stderr.includes("Draining"));
    other.release();
    expect((await fresh.ended).output).not.toContain("Another clone has gone further");
    expect((await run.ended).stderr).toBe("");
    expect([(await fresh.ended).code, (await run.ended).code, mergedOn(hub)]).toEqual([0, 0, [1]]);
    expect([clone.calls(), other.calls()[0]]).toEqual([["discover", "plan", "work T1"], "work T1"]);
    expect(hub.writes.filter((write) => !write.startsWith("push")).length).toBeLessThanOrEqual(WRITES_PER_RUN);
    await tired.kill("SIGTERM");
    expect(await clone.sh('find "$HOME" -name story-1')).toBe("");
  });

  test.skipIf(lacksAgent("claude"))("bounded spend: --max-cost holds for all the stories together", async () => {
    const model = await startModel([{ text: PLAN, usage: { input: 150_000, cached: 0, output: 0 } }]);
    const { clone, epic } = await fleet(["", "", "", ""], {}, { agent: "claude" });
    Object.assign(clone.env, realAgent("claude", model, { env: clone.env }).env);
    await temporal.worker(clone, "--jobs", "2");
    // Each call costs more than this, so only the two that start together may be made.
    expect(await epic("--yes", "--max-cost", "0.1")).toMatchObject(exited(4, "its limit is $0.10"));
    const calls = model.requests.length;
    expect([1, 2]).toContain(calls);
    expect([(await epic("--yes")).code, model.requests.length]).toEqual([4, calls]);
  });

  test("a server that is not there, and an epic or a namespace that is not, are named", async () => {
    const { clone, epic } = await fleet([""]);
    const { port, close } = await serve(() => {});
    await close();
    expect(await clone.pawl("epic", "2", "--temporal", `127.0.0.1:${port}`)).toMatchObject(
      exited(5, "cannot be reached"),
    );
    await temporal.worker(clone);
    expect(await clone.pawl("epic", "9", "--temporal", temporal.address)).toMatchObject(exited(2, "has no issue #9"));
    clone.env.TEMPORAL_NAMESPACE = "elsewhere";
    expect(await epic()).toMatchObject(exited(5, "elsewhere"));
  });
});
