import type { Argument, Command, Option } from "commander";
import { out } from "../terminal.ts";

/** Each shell hands pawl the words so far, and falls back on file names. So no script goes stale. */
const SCRIPTS: Record<string, string> = {
  bash: `_pawl() {
  local word
  COMPREPLY=()
  while IFS= read -r word; do
    COMPREPLY+=("$(printf %q "$word")")
  done < <(pawl completions bash -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _pawl pawl`,
  zsh: `#compdef pawl
_pawl() {
  local -a found
  found=(\${(f)"$(pawl completions zsh -- "\${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
  _describe pawl found || _files
}
if [[ $funcstack[1] == _pawl ]]; then _pawl; else compdef _pawl pawl; fi`,
  fish: `function __pawl_complete
  set -l before (commandline -opc)
  set -l word (commandline -ct)
  pawl completions fish -- $before[2..] "$word" 2>/dev/null; or __fish_complete_path "$word"
end
complete -c pawl -f -a '(__pawl_complete)'`,
};

type Candidate = [word: string, description?: string];

/** With no words it prints the shell's script. With words it prints what the last of them could become. */
export async function completions(pawl: Command, shell: string, words: string[]): Promise<void> {
  if (words.length === 0) return void process.stdout.write(`${SCRIPTS[shell]}\n`);
  const begun = words.at(-1) ?? "";
  const found = (await candidates(pawl, words.slice(0, -1), begun)).filter(([word]) => word.startsWith(begun));
  for (const [word, description = ""] of found) {
    const about = description.replace(/\s+/g, " ");
    out.line(
      shell === "bash" ? word : shell === "zsh" ? `${word.replace(/[\\:]/g, "\\$&")}:${about}` : `${word}\t${about}`,
    );
  }
  if (found.length === 0) process.exitCode = 1;
}

async function candidates(pawl: Command, [name, ...given]: string[], begun: string): Promise<Candidate[]> {
  const help = pawl.createHelp();
  const command = pawl.commands.find((each) => each.name() === name) ?? pawl;
  const options = help.visibleOptions(command);
  const takesValue = (word?: string) => options.find(({ long, required }) => required && long === word);
  const plan = given.includes("--plan") ? given[given.indexOf("--plan") + 1] : undefined;
  const operands = given.filter((word, index) => !word.startsWith("-") && !takesValue(given[index - 1]));

  const option = takesValue(given.at(-1));
  if (option) return valuesOf(option, /<(\w+)>/.exec(option.flags)?.[1], plan ?? operands[0]);
  if (begun.startsWith("-"))
    return options.flatMap(({ long, description }): Candidate[] => (long ? [[long, description]] : []));
  if (name === undefined || name === "help")
    return help.visibleCommands(pawl).map((each) => [each.name(), each.description()]);
  const argument = command.registeredArguments[operands.length];
  return argument ? valuesOf(argument, argument.name(), plan) : [];
}

async function valuesOf(slot: Argument | Option, placeholder?: string, plan?: string): Promise<Candidate[]> {
  if (slot.argChoices) return slot.argChoices.map((choice) => [choice]);
  if (slot.name() === "agent") return (await import("../../settings/schema.ts")).AGENT_NAMES.map((agent) => [agent]);
  if (placeholder !== "id" && placeholder !== "step") return [];
  const { tasks } = await (await import("../../commands/queries.ts")).status({ plan });
  return tasks.map(({ id, title, state }) => [id, `${state}: ${title}`]);
}
