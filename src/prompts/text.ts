export type Part = string | false | undefined;

export const paragraphs = (...parts: Part[]): string => parts.filter(Boolean).join("\n\n");

/** A section that has nothing to say is left out. */
export function section(title: string, ...parts: Part[]): string {
  const body = paragraphs(...parts);
  return body && `## ${title}\n\n${body}`;
}

export const bullets = (items: readonly string[]): string =>
  items.map((item) => `- ${item.replaceAll("\n", "\n  ")}`).join("\n");

/** Fences text that pawl did not write, with a fence that the text cannot close. */
export function quoted(text: string): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return text.trim() && `${fence}\n${text.trimEnd()}\n${fence}`;
}

/** Keeps a prompt from growing with the plan, and says where the rest is. */
export function clipped(text: string, limit: number, source: string): string {
  return text.length <= limit ? text.trim() : `${text.slice(0, limit)}\n[Cut short. The rest is in ${source}.]`;
}
