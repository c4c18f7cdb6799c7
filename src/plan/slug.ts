/** The first words of a text, in any script, as a name that is safe in a path and in a git ref. */
export function slugOf(text: string, most: number): string {
  const words =
    text
      .slice(0, 1000)
      .normalize()
      .toLowerCase()
      .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? [];
  const pendingDecisions = [...words.join("-")];
  if (pendingDecisions.length <= most) return pendingDecisions.join("");
  const lastBreak = pendingDecisions.lastIndexOf("-", most);
  return pendingDecisions.slice(0, lastBreak > 0 ? lastBreak : most).join("");
}
