import { existsSync } from "node:fs";
import type { Check, CheckResult } from "../../core/checks.ts";
import type { Diagnosis } from "../../core/failure.ts";
import { distFile } from "../../system/dist-file.ts";
import type { CheckContext } from "../check-context.ts";
import { explain, MAX_LINE, plainLine } from "../diagnose.ts";
import type { Kind } from "../failure-kinds.ts";
import { errorFinder } from "../first-error.ts";
import { BROWSER_FIX, findBrowser } from "./browser.ts";
import { type Unserved, withServer } from "./server.ts";
import type { Visit, VisitReport } from "./visit.ts";

const WRONG_PAGE: Kind = {
  kind: "page",
  class: "agent-correctable",
  cause: "The page is not as the task says.",
  next: "Start the server, open the page and mend what is named.",
};
const NO_SERVER: Kind = {
  kind: "no-server",
  class: "agent-correctable",
  cause: "The server did not start.",
  next: "Mend what stops it. If it is only slow, raise serve.wait in pawl.yaml.",
};
const NO_BROWSER: Kind = {
  kind: "no-browser",
  class: "user-correctable",
  cause: "No browser could be started to open the page.",
  next: BROWSER_FIX,
};
const ADDRESS_TAKEN: Kind = {
  kind: "address-taken",
  class: "user-correctable",
  cause: "Another server is at the address of serve.url, and may be showing other code.",
  next: "Stop it, or put {port} in serve.run and serve.url so that pawl picks a free one.",
};

/** Starts the project's server and opens one page. Gives nothing when it is interrupted. */
export async function checkPage(
  name: string,
  { path, texts, serve }: NonNullable<Check["page"]>,
  context: CheckContext,
): Promise<CheckResult | undefined> {
  const { root, env, supervisor, log, timeoutMs, signal } = context;
  const started = performance.now();
  const picture = `${log}.png`;
  const resultOf = (diagnosis?: Diagnosis): CheckResult => ({
    ...{ name, log, ms: Math.round(performance.now() - started), picture: existsSync(picture) ? picture : undefined },
    ...(diagnosis ? { status: "failed", diagnosis } : { status: "passed", covers: false }),
  });
  const failure = (kind: Kind, lines: string[]) => resultOf(explain({ rank: "shell", lines }, context, kind));

  const browser = findBrowser(root, env, serve.browser);
  if (!browser) return failure(NO_BROWSER, [`${serve.browser ?? "Chromium or Chrome"} was not found.`]);
  const output = errorFinder();
  const onLine = (line: string) => output.read(plainLine(line));
  const job = { cwd: root, env, log, timeoutMs, signal, onLine, maxLineLength: MAX_LINE };
  const served = await withServer(serve, supervisor, job, (url) =>
    openPage({ browser, url: url.replace(/\/+$/, "") + path, texts, picture }, context),
  );
  if (signal.aborted) return undefined;
  if (served.end === "taken") return failure(ADDRESS_TAKEN, [`Something already listens at ${served.url}.`]);
  if (served.end !== "used") return failure(NO_SERVER, [whyUnserved(served), ...output.firstError().lines]);
  if ("unstartable" in served.value) return failure(NO_BROWSER, served.value.unstartable.split("\n"));
  const { faults } = served.value;
  if (faults.length === 0) return resultOf();
  const { rank, lines } = output.firstError();
  // A port that pawl picked would make each failure look new.
  const said = faults.join("\n").replace(/https?:\/\/[^/\s]+(?=\/)/g, "");
  return failure(WRONG_PAGE, [`${path}: ${said}`, ...(rank ? ["The server printed:", ...lines] : [])]);
}

const whyUnserved = (served: Unserved) =>
  served.end === "ended"
    ? "The command of serve.run ended before it listened."
    : "Nothing came to listen at serve.url.";

async function openPage(
  visit: Visit,
  { root, env, supervisor, timeoutMs, signal }: CheckContext,
): Promise<VisitReport> {
  const printed = { stdout: "", stderr: "" };
  const ended = await supervisor.run({
    ...{ command: process.execPath, args: [distFile("visit-page.mjs")], stdin: JSON.stringify(visit) },
    ...{ cwd: root, env, timeoutMs, signal, trusted: true },
    onLine(line, stream) {
      printed[stream] += `${line}\n`;
    },
  });
  if (ended.end === "exited" && ended.code === 0) return JSON.parse(printed.stdout);
  return ended.end === "timeout" ? { faults: ["The page did not answer in time."] } : { unstartable: printed.stderr };
}
