import * as z from "zod";

const EXPECTED = "expected true, false, or { write, read, hide, env }";

const list = (meaning: string) =>
  z
    .union(
      [z.string().min(1), z.array(z.string().min(1))],
      'expected text, or a list of texts (a lone "~" needs quotes)',
    )
    .optional()
    .describe(meaning);

export const sandbox = z
  .union(
    [
      z.boolean(),
      z.strictObject({
        write: list("More paths that may be written."),
        read: list("Stores of credentials that are not to be hidden."),
        hide: list("More paths that cannot be read."),
        env: list("Variables that are passed on, though they look like secrets."),
      }),
    ],
    EXPECTED,
  )
  .optional()
  .describe("Confines agents, checks, setup and commit hooks to the workspace.");

export function sandboxSettings(given: z.output<typeof sandbox>) {
  const { write = [], read = [], hide = [], env = [] } = typeof given === "object" ? given : {};
  return { write: [write].flat(), read: [read].flat(), hide: [hide].flat(), env: [env].flat() };
}
