import type { FileDiff } from "../core/file-diff.ts";

const MAX_PATCH = 1_000_000;

/** Characters that would hide or reverse text are shown as a mark. Those that right-to-left prose needs stay. */
export const visible = (text: string): string => text.replace(/[^\P{Cc}\n\r\t]|[\u202d\u202e]/gu, "\ufffd");

/** Code is read in the order that it runs, so nothing in it may change the direction. */
export const visibleCode = (text: string): string => text.replace(/[\u202a-\u202e\u2066-\u2069]/g, "\ufffd");

/** Every file keeps its name. Those that there is no room for lose their lines. */
export function cutDiffs(files: FileDiff[]): FileDiff[] {
  let room = MAX_PATCH;
  return files.map((file) => {
    const named = { ...file, path: visibleCode(file.path), oldPath: file.oldPath && visibleCode(file.oldPath) };
    if (file.patch.length > room) return { ...named, content: "too-large", patch: "" };
    room -= file.patch.length;
    return { ...named, patch: visibleCode(file.patch) };
  });
}
