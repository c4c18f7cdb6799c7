// An epic whose stories are the open issues with a label has no issue of its own. Its key is `label=NAME`.
import type { IssueKey } from "../issue-key.ts";

const PREFIX = "label=";

/** The key is part of refs, folders and URLs, so any other byte is spelled as in `+2F`. */
export const labelEpic = (label: string): string =>
  PREFIX +
  encodeURIComponent(label)
    .replace(/[^\w%-]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`)
    .replaceAll("%", "+");

/** Nothing if the key is not that of such an epic. */
export function labelOf(epic: IssueKey): string | undefined {
  if (typeof epic !== "string" || !epic.startsWith(PREFIX)) return undefined;
  const spelled = epic.slice(PREFIX.length);
  try {
    return decodeURIComponent(spelled.replaceAll("+", "%"));
  } catch {
    return spelled;
  }
}
