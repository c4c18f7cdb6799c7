/**
 * What names an issue: a number on a forge, or a key such as `ENG-12` on a tracker of its own.
 * One that is all digits is always a number, so that keys compare with `===` and stored JSON keeps its numbers.
 */
export type IssueKey = number | string;

/** The key of an issue as it is written in markers, labels, refs and folders. */
export const KEY_PATTERN = "(?:[A-Z0-9][A-Z0-9_]{0,29}-)?[1-9]\\d{0,14}";

export const keyOf = (text: string): IssueKey => (/^\d+$/.test(text) ? Number(text) : text);

/** As people write it: `#12` or `ENG-12`. */
export const nameOf = (key: IssueKey): string => (typeof key === "number" ? `#${key}` : key);

/** Shorter keys come first, so 9 is before 10, and ENG-9 before ENG-10. */
export const byKey = (one: IssueKey, other: IssueKey): number =>
  String(one).length - String(other).length || Number(one > other) - Number(one < other);

export const keysIn = (record: Record<IssueKey, unknown>): IssueKey[] => Object.keys(record).map(keyOf).sort(byKey);
