import * as z from "zod";
import { PLACEHOLDERS } from "../core/commit-subject.ts";

const EXPECTED = `expected one line in quotes, such as "feat: {title}", with any of {${PLACEHOLDERS.join("}, {")}}`;
const KNOWN = new RegExp(`\\{(?:${PLACEHOLDERS.join("|")})\\}`, "g");

export const commitMessage = z
  .string(EXPECTED)
  .trim()
  .refine((text) => text !== "" && !/[{}\n]/.test(text.replace(KNOWN, "")), EXPECTED)
  .optional()
  .describe("The subject of each commit. Unset, it follows Conventional Commits where the history or the hooks do.");
