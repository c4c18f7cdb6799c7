import type { Git } from "./git.ts";
import { findObjects, readObjects } from "./objects.ts";
import { isAbsent, isSubmodule, type Version } from "./trees.ts";

export const MAX_TEXT_BYTES = 1024 * 1024;

/** The text of each version, by id. Left out: what is absent, binary or too large. */
export async function readTexts(git: Git, versions: Version[]): Promise<Map<string, string>> {
  const ids = new Set(versions.filter((version) => !isAbsent(version) && !isSubmodule(version)).map(({ id }) => id));
  const small = (await findObjects(git, [...ids])).flatMap((info) =>
    info && info.size <= MAX_TEXT_BYTES ? info.id : [],
  );
  const contents = await readObjects(git, small);
  return new Map(
    small.flatMap((id, index) => {
      const bytes = contents[index];
      return bytes && !bytes.includes(0) ? [[id, bytes.toString()]] : [];
    }),
  );
}
