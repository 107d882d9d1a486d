import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { chromium } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { PACKAGE, sample } from "../support/project.js";
import { TOOLS, testWith } from "../support/tools.js";

const GAME = `import { loadContent } from "./runtime.js";
const content = await loadContent("build", { verify: true });
let evalIsForbidden = false;
try { new Function(""); } catch { evalIsForbidden = true; }
document.title = JSON.stringify([evalIsForbidden, content.get("Ability", "chill").effects[1], content.keys("Level")]);
`;
const TYPES = { ".html": "text/html", ".js": "text/javascript" };
const QUIET = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

testWith(["chromium"], "the loader reads the sample in a page whose policy forbids eval", async () => {
  const project = sample().write({
    "index.html": '<!doctype html><script type="module" src="game.js"></script>',
    "game.js": GAME,
    "runtime.js": readFileSync(join(PACKAGE, "dist/runtime.js")),
  });
  await project.load();
  const server = createServer(({ url }, response) => {
    const headers = {
      "Content-Security-Policy": "default-src 'self'",
      "Content-Type": TYPES[extname(url)] ?? "application/octet-stream",
    };
    response
      .writeHead(project.has(url) ? 200 : 404, headers)
      .end(project.has(url) ? readFileSync(project.path(url)) : "");
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  onTestFinished(() => server.close());
  const browser = await chromium.launch({ executablePath: TOOLS.chromium, args: QUIET });
  onTestFinished(() => browser.close());

  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/index.html`);
  await expect.poll(() => page.title(), { timeout: 20_000 }).not.toBe("");
  expect(JSON.parse(await page.title())).toEqual([true, { kind: "slow", by: 0.4, lasts: 2 }, ["cellar", "landing"]]);
});
