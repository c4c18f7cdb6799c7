// The plugin inside the real Claude Code. Only the model is scripted.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { distFile } from "../support/built.ts";
import { startModel } from "../support/model-server.ts";
import { project } from "../support/project.ts";
import { lacksAgent, realAgent } from "../support/real-agents.ts";
import { scratch, writeFiles } from "../support/scratch.ts";

const MARKETPLACE = fileURLToPath(new URL("../..", import.meta.url));
const SERVER = "mcp__plugin_pawl_pawl";
const pawlTool = (name, input = {}) => ({ tool: { name: `${SERVER}__${name}`, input } });

test.skipIf(lacksAgent("claude"))(
  "the plugin installs, and its skill, hooks and tools take a plan to the end",
  async () => {
    const p = project({ planPath: ".claude/plans/demo/plan.md" });
    const model = await startModel([
      pawlTool("next_task"),
      { shell: "touch ran; git commit --allow-empty --no-verify -m Forced" },
      { shell: "echo fine > a.txt" },
      pawlTool("submit", { note: "by hand" }),
      { text: "Finished." },
    ]);
    const bin = scratch();
    writeFiles(bin, { pawl: `#!/bin/sh\nexec "${process.execPath}" "${distFile("pawl.js")}" "$@"\n` });
    const { env } = realAgent("claude", model, { env: { ...p.env, PATH: bin + delimiter + p.env.PATH } });
    const claude = async (...args) => {
      const running = promisify(execFile)("claude", args, { cwd: p.root, env, timeout: 170_000 });
      running.child.stdin.end();
      return (await running).stdout;
    };

    await claude("plugin", "marketplace", "add", MARKETPLACE);
    await claude("plugin", "install", "pawl@pawl");
    const flags = ["--output-format", "stream-json", "--verbose", "--allowedTools", `Bash,${SERVER}`];
    const events = (await claude("--print", "/pawl:work demo", ...flags))
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));

    expect(events.find(({ subtype }) => subtype === "init")).toMatchObject({
      skills: expect.arrayContaining(["pawl:work", "pawl:status", "pawl:full"]),
      mcp_servers: [{ name: "plugin:pawl:pawl", status: "connected" }],
    });
    const heard = model.requests.map(({ text }) => text);
    expect(heard[0]).toContain("The plan, if the user named one: demo");
    expect(heard[1]).toContain("Write it");
    expect(heard[2]).toContain("pawl denied this");
    expect(heard[4]).toContain("COMPLETED");
    expect(existsSync(join(p.root, "ran"))).toBe(false);
    expect([p.plan(), p.commits(), p.calls()]).toEqual([
      expect.stringContaining("[x] [T1] Write it — by hand"),
      ["Write it"],
      [],
    ]);
  },
);
