import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "tsdown";

// Each test run builds into its own folder, so that two runs can overlap.
export default async function setup() {
  if (process.env.PAWL_TEST_BUILD) return;
  mkdirSync(".test-build", { recursive: true });
  const outDir = mkdtempSync(resolve(".test-build/run-"));
  await build({ outDir, dts: false });
  // As a user who has installed the optional packages.
  mkdirSync(join(outDir, "node_modules"));
  symlinkSync(resolve("test/fleet/sdk/node_modules/@temporalio"), join(outDir, "node_modules/@temporalio"));
  process.env.PAWL_TEST_BUILD = outDir;
  return () => rmSync(outDir, { recursive: true, force: true });
}
