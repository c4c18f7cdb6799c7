// Installs each named package folder unless it is up to date, so that a fresh clone needs no first step.
import { spawn } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";

const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

for (const dir of process.argv.slice(2)) {
  if (modified(join(dir, "node_modules/.package-lock.json")) < modified(join(dir, "package-lock.json"))) {
    spawn("npm", ["ci", "--include=dev", "--no-audit", "--no-fund"], { cwd: dir, stdio: "inherit" }).on(
      "close",
      (code) => {
        if (code !== 0) process.exitCode = 1;
      },
    );
  }
}
