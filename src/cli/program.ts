import { Command } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { agentCommands } from "./usage/agents.ts";
import { decideCommands } from "./usage/decide.ts";
import type { Define } from "./usage/define.ts";
import { forgeCommands } from "./usage/forge.ts";
import { proveCommand } from "./usage/prove.ts";
import { queryCommands } from "./usage/queries.ts";
import { runCommands } from "./usage/run.ts";
import { setupCommands } from "./usage/setup.ts";
import { uiCommand } from "./usage/ui.ts";
import { upkeepCommands } from "./usage/upkeep.ts";

const GROUPS = {
  "Run:": [runCommands, proveCommand, forgeCommands],
  "Look:": [queryCommands, uiCommand],
  "Decide:": [decideCommands],
  "Set up:": [setupCommands, upkeepCommands],
  "For agents:": [agentCommands],
};

const EXAMPLES = `
Examples:
  pawl prove                         see whether a test notices this branch's change
  pawl doctor                        see what pawl finds in this repository
  pawl work PLAN.md                  run a plan, or resume it
  pawl full "Add magic-link login"   start from a sentence
  pawl report                        see what was done, and what needs you
  pawl work --help                   a command's flags and examples`;

/** The command line. Each command's code is loaded only when it runs. */
export function program(): Command {
  const pawl = new Command("pawl")
    .description(manifest.description)
    .version(manifest.version)
    .exitOverride()
    .showHelpAfterError("Add --help to see the usage.")
    .addHelpText("after", EXAMPLES);
  const command: Define = (usage, summary, ...examples) =>
    pawl
      .command(usage)
      .description(summary)
      .addHelpText("after", `\nExamples:\n${examples.map((example) => `  pawl ${example}`).join("\n")}`);

  for (const [heading, parts] of Object.entries(GROUPS)) {
    pawl.commandsGroup(heading);
    for (const define of parts) define(command);
  }
  return pawl;
}
