import type { Git } from "./git.ts";
import { isAbsent, isSubmodule, type Version } from "./trees.ts";

export const MAX_TEXT_BYTES = 1024 * 1024;

/** The text of each version, by id. Left out: what is absent, binary or too large. */
export async function readTexts(git: Git, versions: Version[]): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  const ids = new Set(versions.filter((version) => !isAbsent(version) && !isSubmodule(version)).map(({ id }) => id));
  if (ids.size === 0) return texts;
  const sizes = await git.text(["cat-file", "--batch-check=%(objectname) %(objectsize)"], { input: lines([...ids]) });
  const small = sizes
    .split("\n")
    .map((line) => line.split(" "))
    .map(([id = "", size]) => ({ id, size: Number(size) }))
    .filter(({ size }) => size <= MAX_TEXT_BYTES);
  const output = await git.bytes(["cat-file", "--batch"], { input: lines(small.map(({ id }) => id)) });
  let end = -1;
  for (const { id, size } of small) {
    const start = output.indexOf("\n", end + 1) + 1;
    end = start + size;
    const bytes = output.subarray(start, end);
    if (!bytes.includes(0)) texts.set(id, bytes.toString());
  }
  return texts;
}

const lines = (items: string[]) => items.map((item) => `${item}\n`).join("");
