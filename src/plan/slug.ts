/** The first words of a text, in any script, as a name that is safe in a path and in a git ref. */
export function slugOf(text: string, most: number): string {
  const words =
    text
      .slice(0, 1000)
      .normalize()
      .toLowerCase()
      .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? [];
  const letters = [...words.join("-")];
  if (letters.length <= most) return letters.join("");
  const lastBreak = letters.lastIndexOf("-", most);
  return letters.slice(0, lastBreak > 0 ? lastBreak : most).join("");
}
