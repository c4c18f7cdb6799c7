// Makes docs/images/terminal.png: runs the demo in tmux, and has Chromium draw one moment of its screen.
// Usage: npm run build && node scripts/screenshot-terminal.mjs [--pawl dist/pawl.js] [--out FILE]
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { chromium } from "playwright-core";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const { pawl, out } = parseArgs({
  options: {
    pawl: { type: "string", default: here("../dist/pawl.js") },
    out: { type: "string", default: here("../docs/images/terminal.png") },
  },
}).values;

const COLUMNS = 100;
/** The retry's checks are running. */
const MOMENT = /P1-T2.*attempt 2 .*\n.*[⠀-⣿]/;
const STYLES = {
  1: "font-weight:700",
  2: "opacity:.6",
  31: "color:#ff7b72",
  32: "color:#56d364",
  33: "color:#e3b341",
  36: "color:#56c8e0",
};

async function captureDemo() {
  const dir = mkdtempSync(join(tmpdir(), "pawl-screenshot-"));
  const env = { PATH: process.env.PATH, HOME: dir, TMPDIR: dir, LANG: "C.UTF-8" };
  const tmux = (...args) =>
    execFileSync("tmux", ["-u", "-S", join(dir, "socket"), "-f", "/dev/null", ...args], { env, encoding: "utf8" });
  const demo = [process.execPath, here("../demo/run.mjs"), "--pawl", resolve(pawl)];
  tmux(
    "new-session",
    "-d",
    "-x",
    String(COLUMNS),
    "-y",
    "200",
    "sh",
    "-c",
    '"$@"; echo "exit $?"; read _',
    "sh",
    ...demo,
  );
  try {
    let [screen, chosen] = ["", undefined];
    while (!/^exit \d+$/m.test(screen)) {
      await sleep(20);
      screen = tmux("capture-pane", "-p", "-e");
      if (MOMENT.test(screen.trimEnd().split("\n").slice(-2).join("\n"))) chosen ??= screen;
    }
    if (!chosen) throw new Error(`The demo never showed the moment:\n${screen}`);
    return chosen.slice(chosen.lastIndexOf("\n", chosen.indexOf("Plan ")) + 1).trimEnd();
  } finally {
    tmux("kill-server");
    rmSync(dir, { recursive: true, force: true });
  }
}

/** Each character gets a cell, as in a terminal, whichever font has its glyph. */
function toHtml(screen) {
  let active = [];
  const pieces = screen.split("\x1b").map((piece, index) => {
    const [, codes, text] = index === 0 ? ["", "", piece] : /^\[([\d;]*)m(.*)$/s.exec(piece);
    for (const code of codes.split(";")) {
      active = code === "0" ? [] : code === "39" ? active.filter((each) => each < 30) : [...active, code];
    }
    const cells = text.replace(/[&<]|[^\n -~]/gu, (character) => `<i>&#${character.codePointAt(0)};</i>`);
    return `<span style="${active.flatMap((code) => STYLES[code] ?? []).join(";")}">${cells}</span>`;
  });
  return `<style>
    body { margin: 0 } i { display: inline-block; width: 1ch; font-style: normal }
    pre { margin: 0; width: ${COLUMNS}ch; padding: 18px 20px; background: #14171c; color: #dde2e8; font: 15px/21px "DejaVu Sans Mono", monospace }
  </style><pre>${pieces.join("")}</pre>`;
}

const screen = await captureDemo();
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
  args: ["--disable-lcd-text"],
});
const page = await browser.newPage();
await page.setContent(toHtml(screen));
await page.locator("pre").screenshot({ path: out });
await browser.close();
