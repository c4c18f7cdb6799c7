import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { commitSubjects, refusalFix } from "../core/commit-subject.ts";
import { readCommitStyle } from "../runner/git/commit-style.ts";
import { readIfPresent } from "../system/disk.ts";
import type { Environment, Supervisor } from "../system/supervisor-types.ts";
import { gitIn } from "../workspace/git.ts";
import { gitOf, type Repository } from "../workspace/repository.ts";
import type { DoctorFinding } from "./doctor-finding.ts";

const SAMPLE = { title: "Add a total to the cart", id: "T1", phase: "Phase 1: Cart", issue: "12" };
const HOOK_MS = 60_000;

/** Offers the `commit-msg` hook, if there is one, the messages that a run would. `folder` is for scratch files. */
export async function tryCommitMessage(
  repository: Repository,
  template: string | undefined,
  {
    env,
    supervisor,
    signal,
    folder,
  }: { env: Environment; supervisor: Supervisor; signal: AbortSignal; folder: string },
): Promise<DoctorFinding[]> {
  const git = gitOf(repository, env);
  const cwd = repository.root;
  // pawl's usual git commands have hooks turned off.
  const hook = await gitIn(cwd, env, {}).text(["rev-parse", "--git-path", "hooks/commit-msg"]);
  if (!existsSync(resolve(cwd, hook))) return [];
  const [file, log] = [join(supervisor.sandbox?.temp ?? folder, "COMMIT_EDITMSG"), join(folder, "commit-msg.log")];
  let refusal: DoctorFinding[] = [];
  for (const subject of commitSubjects(SAMPLE, await readCommitStyle(git, template))) {
    writeFileSync(file, `${subject}\n\n- ${SAMPLE.id} ${SAMPLE.title} (checked)\n\nPawl-Intent: 1-sample\n`);
    rmSync(log, { force: true });
    const args = ["hook", "run", "--ignore-missing", "commit-msg", "--", file];
    const ended = await supervisor.run({ command: "git", args, cwd, env, log, timeoutMs: HOOK_MS, signal });
    if (ended.end === "exited" && ended.code === 0)
      return [{ subject: "commits", level: "fine", text: `the commit-msg hook accepts "${subject}"` }];
    const said = (readIfPresent(log) ?? "").trim().split("\n").slice(0, 10).join("\n");
    const text = `the commit-msg hook refuses pawl's messages\n${said}`.trim();
    refusal = [{ subject: "commits", level: "fault", text, fixes: [refusalFix(subject)] }];
  }
  return refusal;
}
