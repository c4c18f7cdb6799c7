import { project, say } from "../support/project.ts";
import { TOOLCHAINS } from "./projects.ts";

/** A scenario with no `checks:` setting. */
export const detecting = ({ settings, ...rest }) =>
  project({ ...rest, env: TOOLCHAINS, settings: { checks: undefined, ...settings } });

/** An agent's step that writes these files. */
export const writing = (files) =>
  Object.entries(files)
    .map(([path, text]) => `mkdir -p "$(dirname '${path}')"; exec > '${path}'\n${say(text.trimEnd())}`)
    .map((commands) => `(${commands})`)
    .join("\n");
