import { existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { distFile } from "./built.ts";

const AGENTS = ["claude", "codex", "pi", "gemini", "opencode"];

/** The machine's PATH, with each folder that holds an agent replaced by links to its other programs. */
export function pathWithoutAgents() {
  return process.env.PATH.split(delimiter)
    .map((dir, index) => (AGENTS.some((agent) => existsSync(join(dir, agent))) ? mirror(dir, index) : dir))
    .join(delimiter);
}

function mirror(dir, index) {
  const links = distFile(`path-${process.pid}-${index}`);
  if (!existsSync(links)) {
    mkdirSync(links);
    for (const name of readdirSync(dir)) {
      if (!AGENTS.includes(name)) symlinkSync(join(dir, name), join(links, name));
    }
  }
  return links;
}

/** For `describe.skipIf(lacks("mix"))`: says what is missing. In CI nothing may be. */
export function lacks(...programs) {
  const dirs = process.env.PATH.split(delimiter);
  const found = (name) => (name.includes("/") ? existsSync(name) : dirs.some((dir) => existsSync(join(dir, name))));
  const missing = programs.filter((name) => !found(name));
  if (missing.length === 0) return false;
  const message = `this suite needs ${missing.join(", ")}`;
  if (process.env.PAWL_NO_SKIPS) throw new Error(message);
  console.warn(`Skipped: ${message}`);
  return true;
}
