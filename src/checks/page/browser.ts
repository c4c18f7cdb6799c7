import { findProgram } from "../../system/environment.ts";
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
export const findBrowser = (root: string, env: Environment, named?: string): string | undefined =>
  (named ? [named] : USUAL).map((name) => findProgram(name, env, root)).find(Boolean);
