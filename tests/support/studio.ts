// Opens the studio in a browser, and gives tests short ways to use its fields and buttons.
import { doubleClick, openPage } from "./browser.js";
import { soon, startServer } from "./live.js";
import { BAKE } from "./project.js";

/**
 * Starts `bake studio` on the project, unless `running` has the URL of a server. `settled` waits until no edit is being
 * saved.
 */
export async function openStudio(project, hash = "", running = undefined) {
  const server = running ?? (await startServer(project, [BAKE, "studio", "--no-open", "--port", "0"], /^(http\S+)\n/m));
  const page = await openPage(server.url + hash);
  const field = (label) => page.getByLabel(label, { exact: true });
  const button = (name) => page.getByRole("button", { name, exact: true });
  const settled = async () => {
    await soon(() => page.textContent(".top output")).toBe("");
    // The quest editor refuses an edit that was aimed at an outline from before the last one.
    await soon(() => page.locator(":is(.states, .quest-panel)[aria-busy=true]").count()).toBe(0);
  };
  return {
    server,
    page,
    field,
    button,
    settled,
    row: (pointer) => page.locator(`[data-pointer="${pointer}"]`),
    go: (to) => page.evaluate((own) => Object.assign(location, { hash: own }) && undefined, to),
    async enter(label, text) {
      await field(label).fill(text);
      await page.keyboard.press("Enter");
      await settled();
    },
    async click(name) {
      await button(name).click();
      await settled();
    },
    /** The second click comes once the first is saved, when another control may be under the pointer. */
    async doubleClick(control) {
      await doubleClick(control, settled);
      await settled();
    },
    async submit() {
      await page.locator("dialog [type=submit]").last().click();
      await soon(() => page.locator("dialog").count()).toBe(0);
      await settled();
    },
    /** Puts text on the clipboard. Keys are used, since only Chromium lets a test grant the clipboard's permissions. */
    async setClipboard(text) {
      await page.evaluate((own) => {
        const copy = (event) => {
          event.stopPropagation();
          event.preventDefault();
          event.clipboardData.setData("text/plain", own);
        };
        addEventListener("copy", copy, { capture: true, once: true });
      }, text);
      await page.keyboard.press("Control+c");
    },
    async clipboard() {
      await page.evaluate(() => {
        const paste = (event) => {
          event.stopPropagation();
          event.preventDefault();
          window.pasted = event.clipboardData.getData("text/plain");
        };
        addEventListener("paste", paste, { capture: true, once: true });
      });
      await page.keyboard.press("Control+v");
      return page.evaluate("window.pasted");
    },
    async undoAll() {
      for (await settled(); await button("Undo").isEnabled(); await settled()) {
        await button("Undo").click();
        // The button learns that there is nothing more to undo from a later message than the undo's own reply.
        await page.waitForTimeout(100);
      }
    },
  };
}

/** Lists, for each file that differs, the lines that it has lost and gained. */
export function changedLines(before, after) {
  const only = (sign, own = "", other = "") =>
    own.split("\n").flatMap((line) => (other.split("\n").includes(line) || line === "" ? [] : sign + line));
  const files = [...new Set([...Object.keys(before), ...Object.keys(after)])].filter(
    (file) => before[file] !== after[file],
  );
  return Object.fromEntries(
    files.map((file) => [file, [...only("-", before[file], after[file]), ...only("+", after[file], before[file])]]),
  );
}
