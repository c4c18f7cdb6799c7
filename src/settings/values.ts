import * as z from "zod";
import { DURATION_PATTERN, durationMs } from "./duration.ts";

const DURATION = "expected a time with its unit, such as 500ms, 30s, 10m or 1h";

const duration = z.string(DURATION).regex(DURATION_PATTERN, DURATION).transform(durationMs);
export const durationOrZero = z.union([duration, z.literal(0)], DURATION);

export const timeLimit = duration.refine((ms) => ms > 0, "expected a time above zero");
export const atLeast = (least: number) =>
  z.int(`expected a whole number, ${least} or more`).min(least, `expected ${least} or more`);

// YAML reads a bare `true` or `5` as something other than text, but in a command they are words.
export const word = z.union([z.string(), z.number(), z.boolean()], "expected text").transform(String);
export const command = z
  .union([z.string().trim().min(1, "expected a shell command"), z.boolean()], "expected a shell command")
  .transform(String);
export const oneOrMore = <Item extends z.ZodType>(item: Item, expected: string) =>
  z.union([item, z.array(item).min(1)], expected).transform((value) => [value].flat() as z.output<Item>[]);
export const texts = oneOrMore(z.string().min(1), "expected text, or a list of texts");
export const argv = z.array(word, "expected a list: [program, argument, ...]").min(1, "expected a program");
