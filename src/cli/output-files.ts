import { closeSync, fstatSync, lstatSync, openSync, readdirSync, readlinkSync, readSync } from "node:fs";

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

const LINES_COMPARED = 3;
const TAIL_BYTES = 256 * 1024;
let firstLines: string[] | undefined;

/** Elsewhere, and behind a longer pipeline, such a file is known by its text: it has the first lines that were printed. */
export function recognizeOutput(): ((file: string) => boolean) | undefined {
  if (process.stdout.isTTY) return undefined;
  firstLines ??= listenToOutput();
  const lines = firstLines;
  return (file) => {
    const [tail = ""] = lines.length < LINES_COMPARED ? [] : orNothing(() => [tailOf(file)]);
    return tail !== "" && lines.every((line) => tail.includes(line));
  };
}

function listenToOutput(): string[] {
  const lines: string[] = [];
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = (...args: unknown[]) => {
    if (lines.length < LINES_COMPARED)
      lines.push(...(String(args[0]).match(/\S.{8,}/g) ?? []).slice(0, LINES_COMPARED));
    return write(...(args as Parameters<typeof write>));
  };
  return lines;
}

function tailOf(path: string): string {
  const file = openSync(path, "r");
  try {
    const { size } = fstatSync(file);
    const tail = Buffer.alloc(Math.min(size, TAIL_BYTES));
    readSync(file, tail, 0, tail.length, size - tail.length);
    return tail.toString();
  } finally {
    closeSync(file);
  }
}
