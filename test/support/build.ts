import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import { build } from "tsdown";

// Each test run builds into its own folder, so that two runs can overlap.
export default async function setup() {
  if (process.env.PAWL_TEST_BUILD) return;
  mkdirSync(".test-build", { recursive: true });
  const outDir = mkdtempSync(resolve(".test-build/run-"));
  await build({ outDir, dts: false });
  process.env.PAWL_TEST_BUILD = outDir;
  return () => rmSync(outDir, { recursive: true, force: true });
}
