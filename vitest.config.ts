import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { LongFirst } from "./test/support/sequencer.ts";

const slow = "test/**/*.slow.test.ts";

export default defineConfig({
  resolve: {
    // Source run by Vitest has no dist folder beside it, so it gets the tests' own build.
    alias: [
      {
        find: /^.*\/dist-file\.ts$/,
        replacement: fileURLToPath(new URL("test/support/built.ts", import.meta.url)),
      },
    ],
  },
  test: {
    globalSetup: "test/support/build.ts",
    setupFiles: "test/support/cpu-time.ts",
    // Loading the source anew for each file would cost more than most files' tests. So undo what a test stubs or mocks.
    isolate: false,
    restoreMocks: true,
    unstubEnvs: true,
    server: { deps: { external: [/\/\.test-build\//] } },
    // Only a guard against hangs: no test asserts how long anything takes.
    testTimeout: 600_000,
    hookTimeout: 600_000,
    sequence: { sequencer: LongFirst },
    coverage: {
      provider: "istanbul",
      include: ["src/core/run/**"],
      reporter: "text",
      skipFull: true,
      reportsDirectory: ".test-build/coverage",
    },
    projects: [
      { extends: true, test: { name: "quick", include: ["test/**/*.test.ts"], exclude: [slow, "**/node_modules/**"] } },
      { extends: true, test: { name: "slow", include: [slow] } },
      // Agents that would add much to the install.
      { extends: true, test: { name: "more-agents", include: ["test/**/*.more-agents.ts"] } },
      // Toolchains that are too large for CI's time.
      { extends: true, test: { name: "stacks", include: ["test/stacks/*.stack.ts"], testTimeout: 3_600_000 } },
      // Measurements that need the tests' servers and helpers. They are not run with the tests.
      { extends: true, test: { name: "long", include: ["bench/*.bench.ts"], testTimeout: 3_600_000 } },
    ],
  },
});
