import { randomBytes } from "node:crypto";
import type { Git } from "./git.ts";
import { isAbsent, isSubmodule, type Version } from "./trees.ts";

export const MAX_TEXT_BYTES = 1024 * 1024;

/** The text of each version, by id. Left out: what is absent, binary or too large. */
export async function readTexts(git: Git, versions: Version[]): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  const ids = new Set(versions.filter((version) => !isAbsent(version) && !isSubmodule(version)).map(({ id }) => id));
  if (ids.size === 0) return texts;
  const sizes = await ask(git, "--batch-check=%(objectname) %(objectsize)", [...ids]);
  const small = sizes
    .toString()
    .trimEnd()
    .split("\n")
    .map((line) => line.split(" "))
    .map(([id = "", size]) => ({ id, size: Number(size) }))
    .filter(({ size }) => size <= MAX_TEXT_BYTES);
  const output = await ask(
    git,
    "--batch",
    small.map(({ id }) => id),
  );
  let end = -1;
  for (const { id, size } of small) {
    const start = output.indexOf("\n", end + 1) + 1;
    end = start + size;
    const bytes = output.subarray(start, end);
    if (!bytes.includes(0)) texts.set(id, bytes.toString());
  }
  return texts;
}

/** The reply ends with git's word that it has no object of a name that nothing has. */
function ask(git: Git, mode: string, ids: string[]): Promise<Buffer> {
  const nothing = randomBytes(20).toString("hex");
  return git.converse(["cat-file", mode], `${[...ids, nothing].join("\n")}\n`, `${nothing} missing\n`);
}
