import * as z from "zod";

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
const PART = /(\d+(?:\.\d+)?) ?(ms|s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?)/gi;
const DURATION = "expected a time with its unit, such as 500ms, 30s, 10m or 1h";

const msIn = (unit: string) => UNIT_MS[unit] ?? UNIT_MS[unit.charAt(0)] ?? 0;

const duration = z
  .string(DURATION)
  .regex(new RegExp(`^(?:${PART.source} ?)+$`, "i"), DURATION)
  .transform((text) =>
    [...text.matchAll(PART)].reduce((ms, [, size, unit = ""]) => ms + Number(size) * msIn(unit.toLowerCase()), 0),
  );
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
