import { lstatSync, readdirSync, readlinkSync } from "node:fs";

/**
 * The files that this process's output ends up in, as with `> run.log` or `| tee run.log`. In the repository they
 * would look like an agent's edits. Only Linux says which they are.
 */
export function outputFiles(): string[] {
  const outputs = ["1", "2"].flatMap((fd) => targetOf(`/proc/self/fd/${fd}`));
  const pipes = outputs.filter((target) => target.startsWith("pipe:"));
  const readers =
    pipes.length === 0 ? [] : namesIn("/proc").filter((pid) => pipes.includes(targetOf(`/proc/${pid}/fd/0`)[0] ?? ""));
  const written = readers.flatMap((pid) =>
    namesIn(`/proc/${pid}/fd`).flatMap((fd) => writtenBy(`/proc/${pid}/fd/${fd}`)),
  );
  return [...outputs, ...written].filter((target) => target.startsWith("/"));
}

/** The link of a file that is open for writing has its write bit set. */
const writtenBy = (link: string) => orNothing(() => (lstatSync(link).mode & 0o200 ? targetOf(link) : []));
const targetOf = (link: string) => orNothing(() => [readlinkSync(link)]);
const namesIn = (folder: string) => orNothing(() => readdirSync(folder));

/** Processes come and go, and most are not ours to look at. */
function orNothing(look: () => string[]): string[] {
  try {
    return look();
  } catch {
    return [];
  }
}
