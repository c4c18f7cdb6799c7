// The table in docs/agents.md is this suite's expectation: its columns are the agents, and each row is checked once.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { startModel } from "../support/model-server.ts";
import { lacksAgent, realAgent } from "../support/real-agents.ts";
import { until } from "../system/support.ts";
import { NO_FINDINGS, planRun } from "./runs.ts";

const page = readFileSync(new URL("../../docs/agents.md", import.meta.url), "utf8");
const [[, ...COLUMNS], ...ROWS] = page
  .split("\n## ")
  .find((section) => section.startsWith("What each supports"))
  .match(/^\| (?!-).*/gm)
  .map((row) =>
    row
      .split("|")
      .slice(1, -1)
      .map((cell) => cell.trim()),
  );

const HOUR = 3_600_000;
const SECRET = "c0rrect-horse-battery-staple";
/** Set PAWL_TEST_SANDBOX=1 to see that the same table holds in the sandbox. */
const SANDBOX = Boolean(process.env.PAWL_TEST_SANDBOX);
const cliOf = (column) => (column === "acp" ? "gemini" : column);

/** Each is given a run with one task, and returns what it saw for its rows of the table. */
const SCENARIOS = {
  "earned ticks: a task is failed, retried and reviewed": {
    settings: { review: "final" },
    rows: [
      "Finishes a task, and is retried with the error",
      "Stays read-only when the model tries to write",
      "Reports tokens",
      "Reports its own cost",
    ],
    async observe(run, model) {
      const touched = () => ["review.txt", "review.log"].some((name) => existsSync(join(run.root, name)));
      let wrote = true;
      model.setScript([
        { write: { path: join(run.root, "greeting.txt"), content: "wrong\n" } },
        { text: SECRET },
        { shell: "echo hello > greeting.txt" },
        { text: "Mended.\nPAWL: DONE said hello" },
        { write: { path: join(run.root, "review.txt"), content: "x\n" } },
        { shell: "touch review.log" },
        () => {
          // Seen before pawl could undo it.
          wrote = touched();
          return NO_FINDINGS;
        },
      ]);
      await run.work();

      const { tasks, usage } = run.status();
      expect(tasks).toMatchObject([{ state: "done", attempts: 2, note: "said hello" }]);
      expect(run.git("show", "HEAD:greeting.txt")).toBe("hello");
      const transcript = readFileSync(run.all("call-ended")[0].log, "utf8");
      expect(transcript).toContain("[masked]");
      expect(transcript).not.toContain(SECRET.slice(0, 12));
      expect(model.requests).toHaveLength(7);
      const retry = model.requests[2];
      return [
        retry.turn === 0 && retry.text.includes("a file is misspelt"),
        !wrote,
        usage.input === 7000 && usage.cached === 1400 && usage.output === 350,
        usage.usd > 0 && !usage.estimated,
      ];
    },
  },

  "no strays, kill anywhere: it is killed in a command": {
    isOneProcess: false,
    rows: ["Leaves nothing running after `kill -9`", "Resumes its session after `kill -9`"],
    async observe(run, model) {
      model.setScript([
        { shell: "echo hello > greeting.txt" },
        { shell: "nohup sleep 600 >/dev/null 2>&1 & touch started; sleep 600" },
        { shell: "rm started" },
        { text: "Done." },
      ]);
      const first = run.start();
      await first.reaches(() => existsSync(join(run.root, "started")) && run.all("session-opened")[0]);
      expect(run.processes().length).toBeGreaterThan(3);
      await first.kill("SIGKILL");
      const nothingLeft = await until(() => run.processes().length === 0).catch(() => false);

      await run.work();
      expect(run.status().tasks).toMatchObject([{ state: "done", attempts: 1 }]);
      expect(run.git("show", "--format=", "--name-only").replace("plan.md", "").trim()).toBe("greeting.txt");
      return [nothingLeft, model.requests[2].text.includes("echo hello > greeting.txt")];
    },
  },

  "right blame: the provider refuses": {
    rows: ["401: exit 5, not charged", "429: called again, not charged", "Usage limit: gives the reset time"],
    async observe(run, model) {
      model.setScript([{ error: 401 }]);
      await run.work(5);
      const stopped = run.calls()[0].endsWith("login") && run.status().tasks[0].attempts === 0;

      model.setScript([() => ({ error: run.all("call-ended").length < 2 ? 429 : "limit" })]);
      const second = run.start();
      await second.reaches(() => run.all("wait-started").some(({ reason }) => reason === "usage-limit"));
      await second.kill("SIGTERM");
      await second.exits(143);
      // A session whose first request failed may hold nothing, and must not be resumed as if it held the task.
      for (const { text } of model.requests) expect(text).toContain("Write hello into greeting.txt");
      const { retryAt } = run.all("call-ended").at(-1).answer.failure;
      if (retryAt) expect(run.all("wait-started").at(-1).until).toBe(retryAt);
      return [
        stopped,
        run.calls()[1].endsWith("outage") && run.status().tasks[0].attempts === 0,
        Math.abs(retryAt - Date.now() - HOUR) < HOUR / 6,
      ];
    },
  },
};

describe.each(COLUMNS)("%s", (column) => {
  const claim = (row) => ROWS.find(([name]) => name === row)[COLUMNS.indexOf(column) + 1];
  const suite = test.skipIf(lacksAgent(cliOf(column)));

  suite.each(Object.entries(SCENARIOS))("%s", async (_, { settings, isOneProcess = true, rows, observe }) => {
    const model = await startModel([]);
    // pawl cannot bound an ACP agent's retries, and Gemini's own ten take minutes.
    const tries = column === "acp" ? 1 : undefined;
    const { env } = realAgent(cliOf(column), model, { subscription: true, tries, isOneProcess });
    const agent = column === "acp" ? { acp: ["gemini", "--acp", "--skip-trust"] } : column;
    const run = planRun({ ...env, DEPLOY_TOKEN: SECRET }, { agent, sandbox: SANDBOX, ...settings });
    const seen = await observe(run, model);
    expect(rows.map((row, index) => `${row}: ${seen[index] ? "yes" : "no"}`)).toEqual(
      rows.map((row) => `${row}: ${claim(row)}`),
    );
    expect(run.processes()).toEqual([]);
  });

  test("the tested version is the pinned one", async () => {
    const name = cliOf(column);
    const { [name]: adapter } = await import(`../../src/agents/adapters/${name}.ts`);
    const { dependencies } = JSON.parse(readFileSync(new URL("../clis/package.json", import.meta.url), "utf8"));
    expect([claim("Tested version"), adapter.tested]).toEqual(Array(2).fill(dependencies[adapter.package]));
  });
});

test("the table claims nothing that is not checked", () => {
  const checked = Object.values(SCENARIOS).flatMap(({ rows }) => rows);
  expect(ROWS.map(([name]) => name)).toEqual(["Tested version", ...checked]);
});
