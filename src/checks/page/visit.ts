import { chromium, type Page } from "playwright-core";

export interface Visit {
  browser: string;
  url: string;
  texts: string[];
  /** Where to save a PNG. */
  picture: string;
}

/** What was wrong with the page, a line each, or why the browser did not start. */
export type VisitReport = { faults: string[] } | { unstartable: string };

/** A development server may compile on the first request. */
const LOAD_MS = 120_000;
const TEXT_MS = 10_000;
const SETTLE_MS = 3_000;

export async function visit({ browser: executablePath, url, texts, picture }: Visit): Promise<VisitReport> {
  // Chromium refuses to use its own sandbox as root.
  const options = {
    executablePath,
    chromiumSandbox: process.getuid?.() !== 0,
    args: ["--disable-gpu", "--disable-quic"],
  };
  const browser = await chromium.launch(options).catch((error: Error) => error);
  if (browser instanceof Error) return { unstartable: browser.message };
  try {
    // A development server's certificate is its own.
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ignoreHTTPSErrors: true });
    const faults = await faultsOf(page, url, texts).catch((error: Error) => [error.message.split("\n")[0] ?? ""]);
    // A page that has hung has no picture, and its faults say so.
    await page.screenshot({ path: picture }).catch(() => {});
    return { faults };
  } finally {
    await browser.close();
  }
}

async function faultsOf(page: Page, url: string, texts: string[]): Promise<string[]> {
  const thrown: string[] = [];
  page.on("pageerror", ({ stack, message }) => thrown.push(`Uncaught in the page: ${stack || message}`));
  const response = await page.goto(url, { timeout: LOAD_MS });
  const shown = async () => (await page.locator(":root").innerText({ timeout: TEXT_MS })).replace(/\s+/g, " ").trim();
  const excerpt = async () => `The page shows: ${(await shown()).slice(0, 400) || "nothing"}`;
  if (response && response.status() >= 400) return [`The server answered HTTP ${response.status()}.`, await excerpt()];

  // A page that polls is never idle, which is no fault.
  await page.waitForLoadState("networkidle", { timeout: SETTLE_MS }).catch(() => {});
  const missingFrom = (all: string) => texts.filter((text) => !patternFor(text).test(all));
  let missing = missingFrom(await shown());
  for (const end = Date.now() + TEXT_MS; missing.length > 0 && thrown.length === 0 && Date.now() < end; ) {
    await page.waitForTimeout(250);
    missing = missingFrom(await shown());
  }
  const lacks = missing.map((text) => `The page does not show "${text}".`);
  return [...thrown, ...lacks, ...(lacks.length > 0 ? [await excerpt()] : [])];
}

/** Styles may change the case, and editors an apostrophe. "Total: 12" is not in "Total: 120". */
function patternFor(text: string): RegExp {
  const literal = text
    .trim()
    .replace(/\s+/g, " ")
    .replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")
    .replace(/['‘’]/g, "['‘’]");
  return new RegExp(literal.replace(/^(?=\d)/, "(?<!\\d)").replace(/(?<=\d)$/, "(?!\\d)"), "i");
}
