// Loaded by no agent hook, unlike the profiles themselves, so it may use a package.
import { parse } from "jsonc-parser";

const SOURCES: Record<string, { files: string[]; key: string }> = {
  composer: { files: ["composer.json"], key: "scripts" },
  deno: { files: ["deno.json", "deno.jsonc"], key: "tasks" },
};

/** The scripts that this package manager would run, by name, as shell text. */
export function scriptsOf(program: string, read: (file: string) => string): Record<string, string | undefined> {
  const { files, key } = SOURCES[program] ?? { files: ["package.json"], key: "scripts" };
  const scripts: object = parse((files.map(read).find(Boolean) ?? "").trimStart())?.[key] ?? {};
  const asText = (script: unknown): string[] => {
    if (typeof script !== "string")
      return script
        ? [(script as { command?: unknown }).command ?? script]
            .flat()
            .filter((line) => typeof line === "string")
            .flatMap(asText)
        : [];
    // In Composer, `@name` is another script.
    return [program === "composer" ? script.replace(/^@(?=php |composer )/, "").replace(/^@/, "composer ") : script];
  };
  return Object.fromEntries(Object.entries(scripts).map(([name, script]) => [name, asText(script).join(" && ")]));
}
