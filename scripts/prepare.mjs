// npm runs this when it packs pawl or installs it from a git URL, and both need a build.
import { execFileSync } from "node:child_process";

const { npm_command: command, npm_config_global: isGlobal, INIT_CWD: calledIn } = process.env;

// It also runs it after fetching a checkout's own dependencies, where a build would only cost time.
if (!["ci", "install"].includes(command) || isGlobal === "true" || calledIn !== process.cwd()) {
  // A global install hands that flag down to the step that should have fetched the build's tools.
  const env = { ...process.env, npm_config_global: "false", npm_config_location: "project" };
  // stdout is npm's: `npm pack` prints the file's name there.
  const run = (program, ...args) => execFileSync(program, args, { env, stdio: ["ignore", 2, 2] });
  run(process.execPath, "scripts/install.mjs", ".");
  run("npm", "run", "--silent", "build");
}
