import { createRequire } from "node:module";
import { dirname } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { PawlError } from "../core/errors.ts";
import { shellWord } from "../core/run/retry-strategy.ts";
import { distFile } from "../system/dist-file.ts";

/** Temporal's packages are four times the size of pawl, so they are optional. Call this before importing the rest. */
export function assertTemporalInstalled(): void {
  const wanted = Object.entries(manifest.peerDependencies).filter(([name]) => name.startsWith("@temporalio/"));
  const here = distFile("pawl.js");
  try {
    for (const [name] of wanted) createRequire(here).resolve(name);
  } catch {
    const home = dirname(dirname(here));
    const [, owner, isGlobal] = /^(.*?)(\/lib)?\/node_modules\/pawl$/.exec(home) ?? [];
    const flags = owner
      ? `${isGlobal ? "-g " : ""}--prefix ${shellWord(owner)}`
      : `--no-save --prefix ${shellWord(home)}`;
    const packages = wanted.map(([name, range]) => `${name}@${range.replace("^", "")}`);
    throw new PawlError("waiting", "This needs Temporal's packages.", `npm install ${flags} ${packages.join(" ")}`);
  }
}
