import { serveUi } from "../../ui/server.ts";
import { err } from "../terminal.ts";

export async function openUi({ port }: { port?: string }): Promise<void> {
  const { url } = await serveUi({ port: port === undefined ? undefined : Number(/^\d+$/.exec(port)?.[0]) });
  // Alone on stdout, for a script to take. Written as it is, since the printer hides what looks like a secret.
  process.stdout.write(`${url}\n`);
  err.line(["dim", "Open that in a browser. Whoever has it can answer for you. Ctrl-C ends the page, and no run."]);
}
