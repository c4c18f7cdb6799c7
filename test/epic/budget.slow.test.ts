import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ONE_FORGE, useForge } from "../forge/forges.ts";
import { exited } from "../issue/support.ts";
import { startModel } from "../support/model-server.ts";
import { lacks } from "../support/programs.ts";
import { lacksAgent, realAgent } from "../support/real-agents.ts";
import { markerOn, newEpic } from "./support.ts";

describe.skipIf(lacksAgent("codex") || (process.platform === "linux" && lacks("bwrap"))).each(ONE_FORGE)(
  "an epic on %s",
  (kind) => {
    const newHub = useForge(kind);

    test("bounded spend: --max-tokens holds for all its stories and later runs, and --sandbox for its push hook", async () => {
      const usage = { input: 1000, cached: 0, output: 0 };
      const model = await startModel([
        { text: "There is nothing yet.", usage },
        { text: "# Plan: Demo\n\n- [ ] [T1] One\n", usage },
        { shell: "echo one > one.txt", usage },
        { text: "Done.", usage },
      ]);
      const hub = await newHub({ settings: { agent: "codex" } });
      const epic = await newEpic(hub, ["", ""]);
      const clone = hub.clone();
      Object.assign(clone.env, realAgent("codex", model, { env: clone.env }).env);
      // npm's cache is one place that the hook may write.
      clone.write({ ".git/hooks/pre-push": "#!/bin/sh\necho ran > ~/.npm/hook; touch ~/outside; true\n" });
      const run = (...flags) => clone.pawl("epic", String(epic), "--yes", "--sandbox", ...flags);

      expect(await run("--max-tokens", "3500")).toMatchObject(exited(4, "The epic has used 4,000 tokens"));
      expect(await markerOn(hub, epic, "state")).toMatchObject({ max_tokens: 3500, tokens: { 1: 4000 } });
      expect([(await run()).code, model.requests.length]).toEqual([4, 4]);
      const { HOME } = clone.env;
      expect([readFileSync(join(HOME, ".npm/hook"), "utf8"), existsSync(join(HOME, "outside"))]).toEqual([
        "ran\n",
        false,
      ]);
    });
  },
);
