import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { serveUi } from "../../src/ui/server.ts";
import { startPawl, until } from "../support/project.ts";

export const CHROMIUM = "/usr/bin/chromium";

export const PHONE = { viewport: { width: 375, height: 700 } };

export const shows = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** Starts `pawl ui`. `url` is the address that it prints. */
export async function serve(p) {
  const ui = startPawl(["ui"], p);
  await until(() => ui.seen.stdout.endsWith("\n"), ui);
  return { ...ui, url: new URL(ui.seen.stdout.trim()) };
}

/** Serves the project in this process. Gives a function that asks what follows the address of its plan. */
export async function apiOf({ root, env }) {
  const { url, close } = await serveUi({ cwd: root, env, port: 0 });
  onTestFinished(close);
  async function get(path) {
    const address = new URL(`/api/plans${path}`, url);
    address.searchParams.set("token", new URL(url).searchParams.get("token"));
    return (await fetch(address)).json();
  }
  const { plans } = await get("");
  return (path = "") => get(`/${plans[0].id}${path}`);
}

/** One browser for the tests of a `describe`. A page fails its test if it throws, or asks anything of another server. */
export function useBrowser() {
  let browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: CHROMIUM });
  });
  afterAll(() => browser.close());
  return async function open(projectOrUrl, options) {
    const url = typeof projectOrUrl === "string" ? new URL(projectOrUrl) : (await serve(projectOrUrl)).url;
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
