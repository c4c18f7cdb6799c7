import { existsSync } from "node:fs";
import { join } from "node:path";
import { PawlError } from "../core/errors.ts";
import { readIfPresent } from "../system/disk.ts";

const NEAR_NAMES = ["pawl.yml", ".pawl.yaml", ".pawl.yml", "pawl.yaml.txt"];

/** The text of `pawl.yaml`, if there is one. To pass over a misnamed one would run an agent that nobody chose. */
export function settingsTextIn(root: string): string | undefined {
  const text = readIfPresent(join(root, "pawl.yaml"));
  const misnamed = text === undefined && NEAR_NAMES.find((name) => existsSync(join(root, name)));
  if (misnamed)
    throw new PawlError("usage", `pawl does not read ${misnamed}.`, "Rename it to pawl.yaml, or remove it.");
  return text;
}
