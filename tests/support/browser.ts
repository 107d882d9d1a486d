// Opens pages in a browser for tests, and closes them when the test ends.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { chromium, firefox } from "playwright-core";
import { inject, onTestFinished } from "vitest";
import { WebSocketServer } from "ws";
import { TOOLS } from "./tools.js";

const MEDIA_TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
const CHROMIUM_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/**
 * Opens a page in a new browser. `page.errors` collects the page's uncaught errors. Firefox is the system's own, driven
 * over WebDriver BiDi. From 1.65 Playwright sends it a command that it lacks, so package.json stays on 1.64.
 */
export async function openPage(url, options = {}) {
  const browser = await (inject("browser") === "firefox"
    ? firefox.launch({ channel: "moz-firefox", executablePath: TOOLS.firefox })
    : chromium.launch({ executablePath: TOOLS.chromium, args: CHROMIUM_FLAGS }));
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1280, height: 760 }, ...options });
  page.setDefaultTimeout(20_000);
  page.errors = [];
  page.on("pageerror", (error) => page.errors.push(error.stack));
  await page.goto(url);
  return page;
}

/** Serves the project's files as they are, and opens the index.html in `folder`. */
export async function visit(project, folder = "", onSocket = (_) => {}) {
  const server = createServer(({ url }, response) => {
    const headers = {
      "Content-Security-Policy": "default-src 'self'",
      "Content-Type": MEDIA_TYPES[extname(url)] ?? "application/octet-stream",
    };
    response
      .writeHead(project.has(url) ? 200 : 404, headers)
      .end(project.has(url) ? readFileSync(project.path(url)) : "");
  });
  new WebSocketServer({ server }).on("connection", onSocket);
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  onTestFinished(() => server.close());
  return openPage(`http://127.0.0.1:${server.address().port}/${folder}index.html`);
}

/** Saves a screenshot in the folder that the environment variable `SCREENSHOTS` names, if that is set. */
export async function screenshot(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
}
