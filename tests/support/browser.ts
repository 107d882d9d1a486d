// Opens pages in a browser for tests, and closes them when the test ends.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { chromium } from "playwright-core";
import { inject, onTestFinished } from "vitest";
import { WebSocketServer } from "ws";
import { launchFirefox, mendFill, secondClickInFirefox } from "./firefox.js";
import { sharedBrowser } from "./shared-browser.js";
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

const isFirefox = () => inject("browser") === "firefox";

/** Opens a page until the test ends. `page.errors` collects the page's uncaught errors. */
export async function openPage(url, options = {}) {
  const browser = await sharedBrowser(launch);
  onTestFinished(() => Promise.all(browser.contexts().map((context) => context.close())));
  const page = await browser.newPage({ viewport: { width: 1280, height: 760 }, ...options });
  if (isFirefox()) mendFill(page);
  page.setDefaultTimeout(20_000);
  page.errors = [];
  page.on("pageerror", (error) => page.errors.push(error.stack));
  await page.goto(url);
  return page;
}

function launch() {
  return isFirefox() ? launchFirefox() : chromium.launch({ executablePath: TOOLS.chromium, args: CHROMIUM_FLAGS });
}

/** Clicks twice on one point, and awaits `between` after the first click, which may move the control away. */
export async function doubleClick(control, between = async () => {}) {
  const page = control.page();
  await control.hover();
  const { x, y, width, height } = await control.boundingBox();
  const click = async (clickCount) => {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
  };
  await click(1);
  await between();
  await (isFirefox() ? secondClickInFirefox(page, x + width / 2, y + height / 2) : click(2));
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
