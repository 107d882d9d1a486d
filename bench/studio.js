// The studio in Chromium, with 100,000 assets against 1,000. The page itself takes the times, up to the frame that shows the result.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { BAKE, median, ROUNDS, row } from "./measure.js";
import { keyOf, writeOneEach } from "./records.js";

const WORK = {
  open: "Opening an asset in a new studio page",
  table: "Opening the table",
  search: "Searching",
  edit: "Editing a field",
};

export async function studio(scratch) {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium || command -v google-chrome"])
    .toString()
    .trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-background-networking"] });
  const sides = [];
  try {
    for (const count of [100_000, 1000]) sides.push(await start(join(scratch, String(count)), count));
    await sleep(5000);
    for (let round = 0; round <= ROUNDS; round += 1) {
      for (const side of sides) {
        const figures = await visit(browser, side, round);
        if (round > 0) side.rounds.push(figures);
      }
    }
  } finally {
    await browser.close();
    await Promise.all(sides.map(({ child }) => child.kill() && once(child, "exit")));
  }
  const of = (name) => sides.map(({ rounds }) => median(rounds.map((figures) => figures[name])));
  for (const [name, title] of Object.entries(WORK))
    row(`${title}, 100,000 assets`, of(name)[0], "with 1,000", of(name)[1], 3);
  row("Rows of explorer and table in the page", of("rows")[0], "with 1,000", of("rows")[1], 1.25, "rows");
}

async function start(folder, count) {
  writeOneEach(folder, count);
  const child = spawn(process.execPath, [BAKE, "studio", "--no-open"], {
    cwd: folder,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const [url] = await once(createInterface({ input: child.stdout }), "line");
  return { child, url, count, rounds: [] };
}

async function visit(browser, { url, count }, round) {
  const keyAt = (index) => `${Math.floor(index / 100)}/${keyOf(index)}`;
  const [shown, sought] = [(round * 7919) % count, (round * 104_729 + 500) % count];
  const page = await browser.newPage({ viewport: { width: 1360, height: 800 } });
  await page.addInitScript(timeInPage, { shown: keyAt(shown), sought: keyOf(sought), text: `Round ${round}` });
  await page.goto(`${url}#/asset/Unit:${keyAt(shown)}`);
  const figures = await page.evaluate(() => window.figures);
  await page.close();
  return figures;
}

function timeInPage({ shown, sought, text }) {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const timed = async (started, isDone) => {
    await new Promise((done, failed) => {
      const observer = new MutationObserver(() => isDone() && done(observer.disconnect()));
      observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
      setTimeout(failed, 20_000, new Error(`it never came to ${isDone}`));
    });
    await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
    const taken = performance.now() - started;
    await new Promise((rested) => setTimeout(rested, 300));
    return taken;
  };
  const type = (input, value) => {
    Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(input, value);
    input.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const after = (act, isDone) => {
    const result = timed(performance.now(), isDone);
    act();
    return result;
  };
  const run = async () => {
    const field = () => all('[aria-label="description"]')[0];
    const open = await timed(0, () => field() && all("[role=treeitem][aria-selected=true]")[0]?.textContent === shown);
    const listed = all("[role=treeitem]").length;
    const search = await after(
      () => type(all("[type=search]")[0], `/${sought}.`),
      () => all("[role=treeitem]").length === 2 && all("[role=treeitem]")[1].textContent.endsWith(sought),
    );
    type(field(), text);
    await new Promise((rested) => setTimeout(rested, 100));
    const edit = await after(
      () => field().dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true })),
      () => all("[data-typing]").length === 0 && all(".source")[0].textContent.includes(text),
    );
    const table = await after(
      () => Object.assign(location, { hash: "#/table/Unit" }),
      () => all("[role=gridcell].own").length > 0,
    );
    return { open, search, edit, table, rows: listed + all("[role=row]").length };
  };
  window.figures = run();
}
