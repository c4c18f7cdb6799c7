// GitLab obeys a line such as `/merge` in any comment or description, with the rights of the account that sent it.
import { withLineFeeds } from "../issues.ts";
import { BREAK } from "../text.ts";

/** A name alone or before a space, so a path in a log is left as it is. Code is no shelter: a fence can be closed. */
const COMMAND = /^(?=\/[^\s/]+(?:\s|$))/gm;
const DISARMED = new RegExp(`^${BREAK}(?=/)`, "gm");

/** For all text that is sent. GitLab drops each carriage return before it looks for commands. */
export const toGitlab = (text: string): string => text.replaceAll("\r", "").replace(COMMAND, BREAK);

/** For all text that is read, so that what pawl wrote comes back the same. */
export const fromGitlab = (text?: string | null): string => withLineFeeds(text).replace(DISARMED, "");
