import { joinLines, scanLines } from "./markdown/lines.ts";
import { boxlessPlaces } from "./markdown/no-boxes.ts";
import { readOutline } from "./markdown/outline.ts";

export { NoBoxesError } from "./markdown/no-boxes.ts";

/** Gives an empty box to each task of a plan that has none. Any other plan comes back as it was. */
export function addBoxes(text: string): string {
  const lines = scanLines(text, () => {});
  for (const { line, column } of boxlessPlaces(readOutline(lines))) {
    line.raw = `${line.raw.slice(0, column)} [ ]${line.raw.slice(column)}`;
  }
  return joinLines(lines);
}
