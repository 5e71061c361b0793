import { defineConfig } from "vitest/config";

/** Tests that start a runtime, a browser or the command, that play a day of git, or that need the build. */
const END_TO_END = "framework/**/*.e2e.test.ts";

export default defineConfig({
  // Unit tests need no build.
  resolve: { alias: { "#typebox": "@sinclair/typebox" } },
  test: {
    setupFiles: ["framework/dev/testing/setup.ts"],
    // Many tests start a real runtime, which wants most of a core.
    maxWorkers: 2,
    testTimeout: 180_000,
    hookTimeout: 180_000,
    projects: [
      {
        extends: true,
        test: {
          name: "unit",
          include: ["framework/**/*.test.ts"],
          exclude: [END_TO_END],
          // Loading the source anew for each file would double the time. A test undoes what it changes in a module.
          isolate: false,
          unstubEnvs: true,
          setupFiles: ["framework/dev/testing/unit-guard.ts"],
        },
      },
      { extends: true, test: { name: "e2e", include: [END_TO_END], globalSetup: "framework/dev/testing/build.ts" } },
    ],
  },
});
