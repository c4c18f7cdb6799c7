import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";

const FILES = ["AGENTS.md", "CLAUDE.md"];
/** Each agent reads the first of its files that exists. */
const READS: Record<string, string[]> = {
  claude: ["CLAUDE.md"],
  codex: ["AGENTS.md"],
  gemini: ["GEMINI.md"],
  opencode: FILES,
  pi: FILES,
};

/** The project's files of instructions for agents, less the one that this agent reads unasked and any link to it. */
export function unreadInstructions(root: string, agent: string): string[] {
  const present = (names: string[] = []) => names.filter((name) => existsSync(join(root, name)));
  const target = (name: string) => realpathSync(join(root, name));
  const seen = new Set(
    present(READS[/^\w*/.exec(agent)?.[0] ?? ""])
      .slice(0, 1)
      .map(target),
  );
  return present(FILES).filter((name) => !seen.has(target(name)) && seen.add(target(name)));
}
