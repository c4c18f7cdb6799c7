// Makes docs/images/page.png: runs the demo, and opens `pawl ui` on it in Chromium.
// Usage: npm run build && node scripts/screenshot-page.mjs [--out FILE] [--view NAME] [--width PIXELS] [--dark]
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { dirname } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { chromium } from "playwright-core";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const { out, view, width, dark } = parseArgs({
  options: {
    out: { type: "string", default: here("../docs/images/page.png") },
    view: { type: "string", default: "Tasks" },
    width: { type: "string", default: "1360" },
    dark: { type: "boolean" },
  },
}).values;

const env = { PATH: process.env.PATH, NO_COLOR: "1" };
const [, cwd] = /the commits, in (\S+\/project)/.exec(
  execFileSync(process.execPath, [here("../demo/run.mjs")], { env }),
);
const ui = spawn(process.execPath, [here("../dist/pawl.js"), "ui"], { cwd, env: { ...env, HOME: dirname(cwd) } });
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
  args: ["--disable-lcd-text"],
});
try {
  const [url] = await once(createInterface(ui.stdout), "line");
  const page = await browser.newPage({
    viewport: { width: Number(width), height: 720 },
    colorScheme: dark ? "dark" : "light",
  });
  await page.goto(url);
  await page.getByRole("link", { name: view }).click();
  if (view === "Tasks") {
    await page.locator(".task", { hasText: "P1-T2" }).click();
    await page.locator(".panel .ruling.good").waitFor();
  }
  await page.screenshot({ path: out });
} finally {
  await browser.close();
  ui.kill();
  rmSync(dirname(cwd), { recursive: true });
}
