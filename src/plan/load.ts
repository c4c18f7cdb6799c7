import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { PawlError } from "../core/errors.ts";
import { checkBytes } from "./source.ts";

/** The file's text, with its byte-order mark, so that writing it back gives the same bytes. */
export function loadPlanText(path: string): string {
  const bytes = readBytes(path);
  // UTF-16 with no byte-order mark is valid UTF-8, but for its NULs.
  if (isUtf8(bytes) && !bytes.includes(0)) return bytes.toString("utf8");
  const cause = bytes.includes(0)
    ? 'it holds NUL bytes, as UTF-16 ("Unicode") does'
    : "it may be in a Windows code page";
  throw new PawlError(
    "usage",
    `${path} is not UTF-8 text: ${cause}.`,
    "Open it in an editor, and save it with the encoding UTF-8.",
  );
}

function readBytes(path: string): Buffer {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) {
      const what = stats.isDirectory() ? "a folder" : "not a regular file";
      throw new PawlError("usage", `${path} is ${what}.`, "Name the plan's file, such as plan.md or tasks.md.");
    }
    checkBytes(path, stats.size);
    return readFileSync(path);
  } catch (error) {
    if (error instanceof PawlError) throw error;
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ENOTDIR") {
      throw new PawlError(
        "usage",
        `There is no plan at ${path}.`,
        "Check the path. With none, `pawl work` looks in the usual places.",
      );
    }
    throw new PawlError(
      "usage",
      `${path} cannot be read (${code}).`,
      "Check its permissions, and those of its folder.",
    );
  }
}
