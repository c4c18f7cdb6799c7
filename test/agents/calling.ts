import { join } from "node:path";
import { onTestFinished } from "vitest";
import { createAgent } from "../../src/agents/create.ts";
import { openSupervisor } from "../../src/system/supervisor.ts";
import { cleanEnv, gitRepo, scratch } from "../support/scratch.ts";

/** An agent in a fresh repository, under a real supervisor, with a `call` that fills in the rest of a request. */
export async function agentIn(spec, env = cleanEnv(), files = { "README.md": "Hello\n" }) {
  const { root, git } = gitRepo(files, env);
  const dir = join(root, ".git/pawl/agents");
  const log = join(scratch(), "transcript.log");
  const supervisor = await openSupervisor({ mask: (text) => text });
  onTestFinished(() => supervisor.close());
  const agent = await createAgent(spec, { supervisor, env, root, dir });
  const sessions = [];
  const activity = [];
  const call = (request = {}) =>
    agent.call({
      ...{ role: "work", prompt: "Do the task.", cwd: root, env: {}, log, timeoutMs: 170_000, idleMs: 120_000 },
      signal: new AbortController().signal,
      onSession: (session) => sessions.push(session),
      onActivity: (text) => activity.push(text),
      ...request,
    });
  return { agent, call, root, dir, log, git, sessions, activity };
}
