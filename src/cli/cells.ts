import measure from "fast-string-truncated-width";

export { wrapAnsi } from "fast-wrap-ansi";

export const widthOf = (text: string): number => measure(text).width;
