import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { distFile } from "../support/built.ts";
import { scratch, writeFiles } from "../support/scratch.ts";

/** A shell in a real terminal, on a tmux server of its own, with the built pawl on its PATH. */
export function terminal({ root, env }, { columns = 100, rows = 40, shell = "bash --norc", more = {} } = {}) {
  const dir = scratch();
  writeFiles(dir, { pawl: `#!/bin/sh\nexec "${process.execPath}" "${distFile("pawl.js")}" "$@"\n` });
  const all = { ...env, PATH: `${dir}:${env.PATH}`, PS1: "$ ", SHELL: "/bin/sh", ...more };
  const tmux = (...args) =>
    execFileSync("tmux", ["-u", "-S", join(dir, "socket"), "-f", "/dev/null", ...args], {
      cwd: root,
      env: all,
      encoding: "utf8",
    });
  tmux("new-session", "-d", "-x", String(columns), "-y", String(rows), `PS1='$ ' exec ${shell}`);
  onTestFinished(() => void tmux("kill-server"));

  /** All that has been shown and not erased, with what has scrolled away. */
  const text = (...flags) => tmux("capture-pane", "-p", "-S", "-", ...flags).trimEnd();
  const press = (...keys) => void tmux("send-keys", ...keys);
  const type = (words) => press("-l", "--", words);
  return {
    text,
    press,
    type,
    /** The shell then prints the exit status. */
    run(command) {
      type(`${command}; echo "exit $?"`);
      press("Enter");
    },
    resize: (width) => tmux("resize-window", "-x", String(width)),
    /** Gives the text once it matches. */
    shows: (pattern) =>
      vi.waitFor(
        () => {
          const shown = text();
          if (!pattern.test(shown)) throw new Error(`The terminal does not show ${pattern}:\n${shown}`);
          return shown;
        },
        { timeout: Number(process.env.TERM_WAIT ?? 120_000), interval: 100 },
      ),
  };
}
