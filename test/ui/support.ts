import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { until } from "../support/project.ts";

export const CHROMIUM = "/usr/bin/chromium";

/** Starts `pawl ui`, and gives the address that it prints. */
export async function serve(p) {
  const ui = p.start("ui");
  await until(() => ui.seen.stdout.endsWith("\n"), ui);
  return new URL(ui.seen.stdout.trim());
}

/** One browser for the tests of a `describe`. A page fails its test if it throws, or asks anything of another server. */
export function useBrowser() {
  let browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: CHROMIUM });
  });
  afterAll(() => browser.close());
  return async function open(p, options) {
    const url = await serve(p);
    const page = await browser.newPage(options);
    const faults = [];
    page.setDefaultTimeout(Number(process.env.PAGE_WAIT ?? 120_000));
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => request.url().startsWith(url.origin) || faults.push(request.url()));
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.goto(url.href);
    return page;
  };
}
