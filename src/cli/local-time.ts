/** As "2026-01-31 23:59:59". `toLocaleString` would first spend 20 ms on loading its locales. */
export function localTime(at: number | string): string {
  const date = new Date(at);
  const shifted = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, 19).replace("T", " ");
}

export const timeOfDay = (at: number | string): string => localTime(at).slice(11);
