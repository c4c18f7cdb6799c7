import type { Text } from "./api.ts";

const MAX_PATCH = 1_000_000;

/** Characters that would hide or reorder the text around them are shown as a mark. */
export const visible = (text: string): string =>
  text.replace(/[^\P{Cc}\n\r\t]|[\u202a-\u202e\u2066-\u2069]/gu, "\ufffd");

/** Cuts between files, so that what is left still parses. */
export function cutPatch(patch: string): Text {
  if (patch.length <= MAX_PATCH) return { text: patch, isCut: false };
  let room = MAX_PATCH;
  const fits = ({ length }: string) => {
    if (length > room) return false;
    room -= length;
    return true;
  };
  const files = patch.split(/(?<=\n)(?=diff --git )/);
  return { text: files.filter(fits).join(""), isCut: true };
}
