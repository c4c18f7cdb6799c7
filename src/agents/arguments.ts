/** A flag with its value, or nothing when there is no value. */
export const option = (flag: string, value: string | number | undefined): string[] =>
  value === undefined ? [] : [flag, String(value)];

/** The arguments without the given flags. A flag maps to whether it takes a value. */
export function without(args: readonly string[], flags: Record<string, boolean>): string[] {
  return args.filter(
    (arg, index) => !Object.hasOwn(flags, arg.split("=")[0] ?? "") && flags[args[index - 1] ?? ""] !== true,
  );
}

/** The shell text that runs the hook program for one event. */
export const hookCommand = (hook: readonly string[], event: string): string =>
  [...hook, event].map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
