// Runs each benchmark in turn, and fails if any figure is over its bar.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

for (const name of ["overhead", "parallel", "hook", "proof", "sandbox"]) {
  const script = fileURLToPath(new URL(`${name}.mjs`, import.meta.url));
  if (spawnSync(process.execPath, [script, ...process.argv.slice(2)], { stdio: "inherit" }).status !== 0)
    process.exitCode = 1;
}
