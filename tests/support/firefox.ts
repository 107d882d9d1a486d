// Starts the system's Firefox, and makes up for two things that Playwright cannot do in it over WebDriver BiDi.
import { firefox } from "playwright-core";
import { TOOLS } from "./tools.js";

/** From 1.65 Playwright sends a command that Firefox ESR lacks, so package.json stays on 1.64. */
export const launchFirefox = () => firefox.launch({ channel: "moz-firefox", executablePath: TOOLS.firefox });

/**
 * Makes `fill` insert text as a user does. Playwright's own assigns the field's value, which React does not take as
 * typing.
 */
export function mendFill(page) {
  const locators = Object.getPrototypeOf(page.locator("body"));
  locators.plainFill ??= locators.fill;
  locators.fill = async function (text) {
    const isText = await this.evaluate(({ type }) => ["text", "search", "textarea"].includes(type));
    if (!isText || text === "") return this.plainFill(text);
    await this.selectText();
    await this.evaluate((_, own) => document.execCommand("insertText", false, own), text);
  };
}

/**
 * Dispatches the events of a double click's second half. Firefox counts clicks only within one batch of actions, and
 * Playwright sends each action alone.
 */
export function secondClickInFirefox(page, x, y) {
  return page.evaluate(
    ([clientX, clientY]) => {
      const options = { bubbles: true, cancelable: true, detail: 2, clientX, clientY };
      for (const type of ["mousedown", "mouseup", "click", "dblclick"])
        document.elementFromPoint(clientX, clientY).dispatchEvent(new MouseEvent(type, options));
    },
    [x, y],
  );
}
