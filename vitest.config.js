import { defineConfig } from "vitest/config";
import { Tally } from "./tests/support/tally.js";

// With this variable set, Node parses every certificate as it starts, which triples the cost of the thousands of
// processes that the tests run. Only the tests that install packages need it, and they are given it back.
const extraCertificates = process.env.NODE_EXTRA_CA_CERTS ?? "";
delete process.env.NODE_EXTRA_CA_CERTS;

/** The long tests would take CI past its 15 minutes on a slow machine, so they run only with `LONG` set. */
const LONG_TESTS = ["tests/e2e/{game,git-install,story}.test.ts", "tests/e2e/studio/{gestures,haste,tour}.test.ts"];
const { LONG, FIREFOX_TESTS = "grid,table" } = process.env;

const project = (name, browser, include) => ({ extends: true, test: { name, provide: { browser }, include } });
// Focus, keys and the clipboard are where browsers differ, so the tests that lean on them run twice.
const firefox = project("firefox", "firefox", [`tests/e2e/studio/{${FIREFOX_TESTS}}.test.ts`]);

export default defineConfig({
  test: {
    projects: [project("all", "chromium", ["tests/**/*.test.ts"]), ...(LONG ? [firefox] : [])],
    exclude: LONG ? [] : LONG_TESTS,
    // These limits only end a test that hangs, so they leave room for a slow machine.
    testTimeout: 240_000,
    hookTimeout: 60_000,
    reporters: ["dot", new Tally()],
    isolate: false,
    provide: { extraCertificates },
    setupFiles: ["tests/support/setup.ts"],
    // Many tests wait for a process or a browser, so two cores are kept busy by three workers.
    maxWorkers: 3,
  },
});
