import { existsSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import type { Environment } from "../../system/supervisor-types.ts";

const USUAL = [
  "chromium",
  "chromium-browser",
  "google-chrome",
  "google-chrome-stable",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
];

export const BROWSER_FIX = "Install Chromium or Chrome, or name its program as serve.browser in pawl.yaml.";

/** The path of the browser that is named, or else of the system's Chromium or Chrome. */
export function findBrowser(env: Environment, named?: string): string | undefined {
  const folders = (env.PATH ?? "").split(delimiter).filter(Boolean);
  return (named ? [named] : USUAL).flatMap((name) => folders.map((folder) => resolve(folder, name))).find(existsSync);
}
