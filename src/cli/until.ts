import { PawlError } from "../core/errors.ts";
import { DURATION_PATTERN, durationMs } from "../settings/duration.ts";

const TIME_OF_DAY = /^(\d\d?)(?:[:.](\d\d))? ?([ap]m)?$/i;

/** The time that `--until` means, in epoch milliseconds: after a length, or when the clock next shows a time of day. */
export function deadlineOf(text: string, now = new Date()): number {
  const given = text.trim();
  if (DURATION_PATTERN.test(given)) return now.getTime() + durationMs(given);
  const [, hours, minutes, half] = TIME_OF_DAY.exec(given) ?? [];
  const hour = Number(hours);
  // A bare "8" could be a time or a length.
  const isValid = (half ? hour >= 1 && hour <= 12 : hour < 24 && minutes !== undefined) && Number(minutes ?? 0) < 60;
  if (!isValid) {
    const message = `--until takes a time of day or a length, and "${text}" is neither.`;
    throw new PawlError("usage", message, "For example: --until 07:00, or --until 8h");
  }
  const deadline = new Date(now);
  deadline.setHours(half ? (hour % 12) + (half.toLowerCase() === "pm" ? 12 : 0) : hour, Number(minutes ?? 0), 0, 0);
  if (deadline <= now) deadline.setDate(deadline.getDate() + 1);
  return deadline.getTime();
}
