import { shellWord } from "../retry-strategy.ts";
import { taskOf } from "../schedule.ts";
import { forgetTests } from "../test-results.ts";
import { rebase } from "./files.ts";
import type { Handlers } from "./handlers.ts";
import { untick } from "./transitions.ts";

/** What a person does with git while a run is live stays done. */
export const gitEvents: Handlers = {
  noted({ files }, { caveats }) {
    const isNew = ({ text }: { text: string }) => !files.caveats.some((known) => known.text === text);
    // Hidden source is named again by each commit that lacks it, and no longer once it is mended.
    files.caveats.push(...caveats.filter((caveat) => caveat.kind !== "hidden" && isNew(caveat)));
  },

  "head-moved"(state, { position, rebased, userPaths, reverted }) {
    const { files } = state;
    if (Object.keys(rebased).length > 0) {
      files.revision++;
      forgetTests(state);
    }
    Object.assign(files, { position, userPaths, tree: rebased[files.tree] ?? files.tree });
    rebase(state, rebased);
    for (const id of reverted) untick(state, taskOf(state, id));
  },

  "branch-switched"(state, { branch, shelved }) {
    const { active, files, run } = state;
    const { branch: was, head } = files.position ?? {};
    const back = was ? `git switch ${shellWord(was)}` : `git switch --detach ${head}`;
    run.setback ??= {
      verdict: "WAITING",
      reason: `Your git commands during the run left the checkout on ${branch ?? "a detached HEAD"}, so pawl stopped.`,
      hints: [`To go on where it was: ${back}`],
    };
    if (!active || !shelved) return;
    run.setback.hints.push(
      `The work on ${active.id} is kept on ${shelved.ref}. To bring it back: pawl restore ${shellWord(active.id)}`,
    );
    active.work = { from: shelved.from, to: shelved.to };
    files.tree = active.base ?? files.tree;
    state.active = active.attempt = active.tries = undefined;
  },

  "git-in-use"({ run }, { command }) {
    const hints = [`Finish it: git ${command} --continue`, `Or give it up: git ${command} --abort`];
    run.setback = { verdict: "WAITING", reason: `A git ${command} of yours is in progress, so pawl stopped.`, hints };
  },
};
