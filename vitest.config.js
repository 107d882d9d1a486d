import { defineConfig } from "vitest/config";
import { Tally } from "./tests/support/tally.js";

export default defineConfig({
  test: {
    include: ["tests/**/*.test.ts"],
    testTimeout: 120_000,
    reporters: ["dot", new Tally()],
    isolate: false,
    maxWorkers: 2,
  },
});
