// What some tests need from the machine. Without it they are skipped, and their names say why.
import { existsSync, realpathSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { test } from "vitest";

function onPath(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path));
}

const flatc = onPath("flatc");
const headers = flatc && join(dirname(realpathSync(flatc)), "../include");
const corpora = process.env.GAMEBAKE_CORPORA;

export const TOOLS = {
  flatc,
  headers: headers && existsSync(join(headers, "flatbuffers")) ? headers : undefined,
  "c++": onPath("c++"),
  chromium: onPath("chromium", "chromium-browser", "google-chrome"),
  bash: onPath("bash"),
  git: onPath("git"),
  "git-lfs": onPath("git-lfs"),
  ninja: onPath("ninja"),
  make: onPath("make"),
  corpora: corpora && existsSync(corpora) ? corpora : undefined,
};

export function testWith(needs, name, body) {
  const missing = needs.filter((need) => !TOOLS[need]);
  if (missing.length === 0) return test(name, body);
  console.warn(`skipped for want of ${missing.join(" and ")}: ${name}`);
  return test.skip(`${name} (needs ${missing.join(" and ")})`, body);
}
