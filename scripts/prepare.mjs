// npm runs this when it packs pawl or installs it from a git URL, and both need a build.
import { execFileSync } from "node:child_process";

const { env } = process;
const isGlobal = env.npm_config_global === "true";
/** For a git URL, npm first runs an install inside its clone, and then packs that clone. */
const isInnerInstall = Boolean(env._PACOTE_NO_PREPARE_) && env.INIT_CWD === process.cwd();
const fetchesDependencies = ["ci", "install"].includes(env.npm_command) && !isGlobal && env.INIT_CWD === process.cwd();

if (isInnerInstall && isGlobal && env.npm_config_install_links !== "true") {
  console.error("npm would link pawl to a temporary clone. Run the same command with --install-links.");
  process.exitCode = 1;
} else if (!isInnerInstall && !fetchesDependencies) {
  // A global install hands that flag down to the step that should have fetched the build's tools.
  const local = { ...env, npm_config_global: "false", npm_config_location: "project" };
  // stdout is npm's: `npm pack` prints the file's name there.
  const run = (program, ...args) => execFileSync(program, args, { env: local, stdio: ["ignore", 2, 2] });
  run(process.execPath, "scripts/install.mjs", ".");
  run("npm", "run", "--silent", "build");
}
