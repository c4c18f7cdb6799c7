// All that needs the shell parser, so that calls to other tools do not pay for loading it.
export { bruteForce } from "../checks/guard/brute-force.ts";
export { shellCommands } from "../checks/guard/shell-commands.ts";
export { writtenPaths } from "../checks/guard/written-paths.ts";
