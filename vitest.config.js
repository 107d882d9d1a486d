import { defineConfig } from "vitest/config";
import { Tally } from "./tests/support/tally.js";

const project = (name, browser, include) => ({ extends: true, test: { name, provide: { browser }, include } });

export default defineConfig({
  test: {
    projects: [
      project("all", "chromium", ["tests/**/*.test.ts"]),
      // Focus, keys and the clipboard are where browsers differ, so the tests that lean on them run twice.
      project("firefox", "firefox", [`tests/e2e/studio/{${process.env.FIREFOX_TESTS ?? "grid,table"}}.test.ts`]),
    ],
    // These limits only end a test that hangs, so they leave room for a slow machine.
    testTimeout: 240_000,
    hookTimeout: 60_000,
    reporters: ["dot", new Tally()],
    isolate: false,
    // Many tests wait for a process or a browser, so two cores are kept busy by three workers.
    maxWorkers: 3,
  },
});
