import type { FileDiff } from "../core/file-diff.ts";
import { size } from "./figures.ts";

const KINDS: Record<string, string> = {
  "100644": "file",
  "100755": "executable file",
  "120000": "symbolic link",
  "160000": "submodule",
};

/** What a file's changed lines do not show, such as "new binary file, 12 kB". Empty for a plain edit. */
export function describeFile({ status, oldPath, modes, bytes, content }: FileDiff): string {
  const [was, is] = [KINDS[modes.before], KINDS[modes.after]];
  const kind = `${content === "binary" ? "binary " : ""}${is ?? was}`;
  const change = { added: `new ${kind}`, deleted: `deleted ${kind}`, modified: content === "binary" && kind }[status];
  return [
    oldPath !== undefined && "renamed",
    change,
    was && is && was !== is && describeMode(was, is),
    content !== "text" && size(bytes),
    content === "too-large" && "too large to show",
  ]
    .filter(Boolean)
    .join(", ");
}

function describeMode(was: string, is: string): string {
  if (!was.endsWith("file") || !is.endsWith("file")) return `${was} replaced by ${is}`;
  return is === "file" ? "no longer executable" : "made executable";
}
