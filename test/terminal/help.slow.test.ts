import { describe, expect, test, vi } from "vitest";
import { program } from "../../src/cli/program.ts";
import { lacks } from "../support/programs.ts";
import { checklist, project } from "../support/project.ts";
import { terminal } from "./tmux.ts";

function helpOf(command) {
  let text = "";
  command.configureOutput({ writeOut: (more) => (text += more) }).outputHelp();
  return text;
}

const everyCommand = (command) => [command, ...command.commands.flatMap(everyCommand)];

test("every --help has examples, and pawl accepts each of them", () => {
  for (const command of everyCommand(program())) {
    const examples =
      helpOf(command)
        .split("\nExamples:\n")[1]
        ?.match(/(?<=^ {2}pawl ).+?(?= {2}| [>|]|$)/gm) ?? [];
    expect(examples, command.name()).not.toEqual([]);
    for (const example of examples.filter((each) => !each.includes("--help"))) {
      const pawl = program();
      const action = vi.fn();
      for (const each of everyCommand(pawl).slice(1)) each.action(action);
      pawl.parse(example.match(/"[^"]*"|\S+/g), { from: "user" });
      expect(action, example).toHaveBeenCalledOnce();
    }
  }
});

const SHELLS = {
  bash: ["bash --norc", 'eval "$(pawl completions bash)"'],
  zsh: ["zsh -f", 'autoload compinit; compinit -u -D; eval "$(pawl completions zsh)"'],
  fish: ["fish --no-config --private", "set fish_autosuggestion_enabled 0; pawl completions fish | source"],
};

describe.each(Object.entries(SHELLS))("%s", (name, [shell, load]) => {
  test.skipIf(lacks("tmux", name))("completes commands, task ids, flags and files", async () => {
    const p = project({ plan: `${checklist("Write it")}- [ ] [P7-T3] Then: $(this)\n`, files: { "zebra.md": "" } });
    const t = terminal(p, { shell });
    t.type(`${load}; echo load''ed`);
    t.press("Enter");
    await t.shows(/loaded/);
    for (const [typed, completed] of [
      ["pawl rew", /pawl rewind$/],
      ["P", /pawl rewind P7-T3$/],
      ["--pl", /P7-T3 --plan$/],
      ["zeb", /--plan zebra.md$/],
    ]) {
      t.type(typed);
      t.press("Tab");
      await t.shows(completed);
    }
    expect(t.text()).toContain("pawl rewind P7-T3 --plan zebra.md");
  });
});
