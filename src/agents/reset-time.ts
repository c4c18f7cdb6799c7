import type { Clock } from "./adapter.ts";

const MINUTE = 60_000;
const UNITS: Record<string, number> = { ms: 1, s: 1000, m: MINUTE, h: 60 * MINUTE, d: 24 * 60 * MINUTE };
const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

const CUE = String.raw`(?:\bresets?(?:[_ ]?at)?|\btry again|\bretry(?:ing)?(?:[-_ ]?after)?|\buntil|\bavailable)`;
const GAP = `["':= ]{1,4}(?:(?:at|on|in|after) )?`;
const SPAN =
  /(\d{1,9}(?:\.\d{1,9})?) ?(ms|millisecond|s(?:ec(?:ond)?)?|m(?:in(?:ute)?)?|h(?:r|our)?|d(?:ay)?)s?(?![a-z])/gi;
const DAY = String.raw`(?:(?<month>${MONTHS.join("|")})[a-z]{0,6} (?<day>\d\d?)(?:st|nd|rd|th)?,? (?:(?<year>\d{4}),? )?(?:at )?)?`;
const TIME = String.raw`(?<hour>\d\d?)(?=:\d\d| ?[ap]m)(?::(?<minute>\d\d))?\s?(?<half>[ap]m)?`;
const ZONE = String.raw`(?: ?\((?<zone>[\w/+-]{1,40})\)| (?<utc>UTC|GMT))?`;

type Parts = Record<string, string | undefined>;

/** The forms in which providers say when to come back, the most exact first. */
const FORMS: [pattern: string, read: (parts: Parts, clock: Clock) => number][] = [
  [String.raw`(?:limit reached\||${CUE}${GAP})(?<at>\d{10}(?:\d{3})?)\b`, ({ at = "" }) => Number(at.padEnd(13, "0"))],
  [
    String.raw`${CUE}${GAP}(?<at>\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?) ?(?<offset>Z|UTC|[+-]\d\d:?\d\d)?`,
    ({ at, offset }, { zone }) => (offset ? Date.parse(at + offset) : fromWallClock(Date.parse(`${at}Z`), zone)),
  ],
  [String.raw`${CUE}${GAP}(?<at>\w{3}, \d\d \w{3} \d{4} [\d:]{8} GMT)`, ({ at = "" }) => Date.parse(at)],
  [`${CUE}${GAP}${DAY}${TIME}${ZONE}`, nextOnTheClock],
  [`${CUE}${GAP}(?<spans>(?:${SPAN.source},? ?(?:and )?){1,4})`, ({ spans = "" }, { now }) => now + duration(spans)],
  [
    String.raw`retry[-_ ]?after["':= ]{1,4}(?<seconds>\d{1,7})\b`,
    ({ seconds }, { now }) => now + Number(seconds) * 1000,
  ],
];

/** When an error's text says to come back, in epoch milliseconds. */
export function resetTime(text: string, clock: Clock): number | undefined {
  for (const [pattern, read] of FORMS) {
    const parts = new RegExp(pattern, "i").exec(text)?.groups;
    const at = parts ? read(parts, clock) : Number.NaN;
    if (Number.isFinite(at)) return Math.round(at);
  }
  return undefined;
}

function duration(spans: string): number {
  let total = 0;
  for (const [, count, unit = ""] of spans.toLowerCase().matchAll(SPAN)) {
    total += Number(count) * (UNITS[/^(ms|milli)/.test(unit) ? "ms" : unit.charAt(0)] ?? 0);
  }
  return total;
}

function nextOnTheClock({ year, month, day, hour, minute, half, zone, utc }: Parts, clock: Clock): number {
  const where = zone ?? utc ?? clock.zone;
  const today = new Date(clock.now + offsetOf(where, clock.now));
  const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === "pm" ? 12 : 0) : Number(hour);
  const occurrence = (later: number) => {
    const date: [number, number, number] = month
      ? [year ? Number(year) : today.getUTCFullYear() + later, MONTHS.indexOf(month.toLowerCase()), Number(day)]
      : [today.getUTCFullYear(), today.getUTCMonth(), today.getUTCDate() + later];
    return fromWallClock(Date.UTC(...date, hours, Number(minute ?? 0)), where);
  };
  const first = occurrence(0);
  if (first > clock.now) return first;
  // These times are rounded and clocks differ, so one that has only just passed does not mean tomorrow.
  return clock.now - first < 10 * MINUTE ? clock.now + MINUTE : occurrence(1);
}

/** The second look at the offset allows for a change to or from summer time. */
const fromWallClock = (wall: number, zone?: string): number => wall - offsetOf(zone, wall - offsetOf(zone, wall));

/** NaN for a zone that is not known. */
function offsetOf(timeZone: string | undefined, at: number): number {
  try {
    const name = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" }).format(at);
    const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(name) ?? [];
    return (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * MINUTE;
  } catch {
    return Number.NaN;
  }
}
