const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
const PART = /(\d+(?:\.\d+)?) ?(ms|s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?)/gi;

/** A length of time with its units, such as `1h 30m`. */
export const DURATION_PATTERN = new RegExp(`^(?:${PART.source} ?)+$`, "i");

const msIn = (unit: string) => UNIT_MS[unit] ?? UNIT_MS[unit.charAt(0)] ?? 0;

export const durationMs = (text: string): number =>
  [...text.matchAll(PART)].reduce((ms, [, size, unit = ""]) => ms + Number(size) * msIn(unit.toLowerCase()), 0);
