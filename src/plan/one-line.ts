import { stripVTControlCharacters } from "node:util";

const MAX_LENGTH = 400;

/** An agent's words as one line, with nothing in it that a terminal would act on. */
export function oneLine(text: string): string {
  const characters = [
    ...stripVTControlCharacters(text.slice(0, MAX_LENGTH * 4))
      .replace(/[\s\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069]+/gu, " ")
      .trim(),
  ];
  return characters.length > MAX_LENGTH ? `${characters.slice(0, MAX_LENGTH - 1).join("")}…` : characters.join("");
}

/** The same, where it must not open a comment or an HTML element, or look like a box to any tool. */
export const inertLine = (text: string): string =>
  oneLine(text)
    .replace(/<(?=[!?/a-z])/gi, "&lt;")
    .replaceAll("-->", "--&gt;")
    .replace(/\[([ xX])\]/g, "($1)");
