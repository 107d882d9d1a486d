// Finds the programs that some tests need, and decides what happens to a test when one is missing.
import { existsSync, realpathSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { inject, test } from "vitest";

function onPath(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path));
}

const flatc = onPath("flatc");
const headers = flatc && join(dirname(realpathSync(flatc)), "../include");
const sharp = join(import.meta.dirname, "../../examples/atlas/node_modules/sharp");
const corpora = process.env.GAMEBAKE_CORPORA;

/** The path of each thing that a test can need, or undefined if this machine lacks it. */
export const TOOLS = {
  flatc,
  headers: headers && existsSync(join(headers, "flatbuffers")) ? headers : undefined,
  "c++": onPath("c++"),
  chromium: onPath("chromium", "chromium-browser", "google-chrome"),
  firefox: onPath("firefox-esr", "firefox"),
  bash: onPath("bash"),
  git: onPath("git"),
  "git-lfs": onPath("git-lfs"),
  ninja: onPath("ninja"),
  make: onPath("make"),
  libreoffice: onPath("soffice"),
  nvim: onPath("nvim"),
  dotnet: onPath("dotnet"),
  mono: onPath("mono"),
  sharp: existsSync(sharp) ? sharp : undefined,
  msgfmt: onPath("msgfmt"),
  po2xliff: onPath("po2xliff"),
  corpora: corpora && existsSync(corpora) ? corpora : undefined,
};

/**
 * Declares a test that needs some of `TOOLS`. If one is missing, the test is skipped and says why. With `CI` set it
 * fails instead, since nobody reads the log of a run that passes. The corpora are other people's files, which CI cannot
 * install, so their absence never fails a test. "browser" stands for the one that vitest.config.js gives the file.
 */
export function testWith(needs, name, body) {
  const missing = needs.map((need) => (need === "browser" ? inject("browser") : need)).filter((need) => !TOOLS[need]);
  if (missing.length === 0) return test(name, body);
  const missingPrograms = missing.filter((need) => need !== "corpora");
  if (process.env.CI && missingPrograms.length > 0) {
    return test(name, () => {
      throw new Error(`CI is set, and this test needs ${missingPrograms.join(" and ")}, which could not be found`);
    });
  }
  console.warn(`skipped for want of ${missing.join(" and ")}: ${name}`);
  return test.skip(`${name} (needs ${missing.join(" and ")})`, body);
}
