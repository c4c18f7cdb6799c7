/** Whether the text holds one of the keywords as a whole word, in any case or inflection, or as part of a name in code. */
export function mentions(text: string, keywords: readonly string[]): boolean {
  // The pattern takes milliseconds to compile, and nearly every keyword is ruled out without it.
  const lowered = text.toLowerCase();
  const forms = keywords
    .map((keyword) => keyword.trim().toLowerCase())
    .filter((word) => lowered.includes(word.replace(/\s.*|[ey]$/s, "")))
    .flatMap(inflections);
  if (forms.length === 0) return false;
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}])(?:${forms.map(literal).join("|")})(?![\\p{L}\\p{N}])`, "iu");
  // "LiveView" is a keyword as it stands, and "UserAuth" holds one.
  return pattern.test(text) || pattern.test(text.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2"));
}

/** A task's body without its settings: `Verify: mix test` does not make it a task about tests. */
export const proseOf = (body: string): string =>
  body
    .split("\n")
    .filter((line) => !/^[\s*_+-]*(?:verify|depends|allow|files|locations)[*_]*:/i.test(line))
    .join("\n");

function inflections(word: string): string[] {
  if (!word) return [];
  const stems = [word, word.replace(/e$/, ""), word.replace(/y$/, "i"), word + word.at(-1)];
  return [word, `${word}s`, ...stems.flatMap((stem) => [`${stem}es`, `${stem}ed`, `${stem}ing`])];
}

const literal = (form: string) => form.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "[\\s_-]+");
