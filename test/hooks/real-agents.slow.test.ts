import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { writeHookContext } from "../../src/checks/guard/hook-context.ts";
import { agentIn } from "../agents/calling.ts";
import { distFile } from "../support/built.ts";
import { startModel } from "../support/model-server.ts";
import { lacksAgent, realAgent } from "../support/real-agents.ts";
import { contextFor } from "./hooked.ts";

const FAILING = { shell: "sh flaky.sh" };
const FILES = { "plan.md": "- [ ] Do it\n", "flaky.sh": "echo ran >> runs.txt; echo 'Error: no luck'; exit 1\n" };

for (const name of ["claude", "pi"]) {
  describe.skipIf(lacksAgent(name))(`the real ${name}`, () => {
    test("does not run what is denied, and its model sees why", async () => {
      const model = await startModel([
        { shell: "touch ran.txt; git commit --allow-empty --no-verify -m Forced" },
        { write: { path: "plan.md", content: "- [x] Do it\n" } },
        { write: { path: "user_auth.ex", content: "String.to_atom(name)\n" } },
        ...[FAILING, FAILING, FAILING, FAILING],
        { text: "Done." },
      ]);
      const { spec, env } = realAgent(name, model);
      const { call, root, git } = await agentIn(spec, env, FILES);
      writeHookContext(join(root, ".git"), contextFor(root, { planPath: "plan.md" }));

      await call({ hook: [process.execPath, distFile("hook.js")] });

      const read = (path) => readFileSync(join(root, path), "utf8");
      expect(existsSync(join(root, "ran.txt"))).toBe(false);
      expect(git("log", "--format=%s")).toBe("Start");
      expect(read("plan.md")).toBe(FILES["plan.md"]);
      expect(read("runs.txt")).toBe("ran\n".repeat(3));
      const firstHeard = (words) => model.requests.findIndex(({ text }) => text.includes(words));
      const lessons = [
        "Task T2 is open.",
        "skips the repository's git hooks",
        "plan.md is the plan",
        "user_auth.ex:1 breaks the rule",
        "has failed 2 times",
        "third strike",
        "failed three times in a row",
      ];
      expect(lessons.map(firstHeard)).toEqual([0, 1, 2, 3, 5, 6, 7]);
    });
  });
}
