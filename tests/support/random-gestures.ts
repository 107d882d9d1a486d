// The gestures of a designer in one tab of the studio. Each acts on what the page shows, and tells a `DesignerModel`
// what the designer has confirmed by it.
import { expect } from "vitest";
import { soon } from "./live.js";

const COLUMNS = ["hp", "note"];
const textOf = (value) => String(value ?? "");

/**
 * `world` has `model`, `random`, and `saveOutside(key, fields)`, which saves as a text editor does. The result's
 * `choices` gives the gestures that are possible now, by name.
 */
export function designerIn(studio, world) {
  const { page, field, go, settled } = studio;
  const { model, random } = world;
  const cell = (key, column) => page.locator(`[data-id="T:${key}"] [data-column="${column}"]`);
  const parsed = (column, text) => (text === "" ? undefined : column === "hp" ? Number(text) : text);
  const newText = (column) => (column === "hp" ? String(random.below(101)) : `n${random.below(1e6)}`);
  const isValid = ({ column, text }) => column !== "hp" || /^\d+$/.test(text);
  const press = (key) => page.keyboard.press(key).then(settled);
  const designer = {
    /** The text that is typed and not yet confirmed, with the value that its field had at the first key. */
    typing: undefined,
    /** The key of the asset in the grid, or undefined in the table. */
    key: undefined,
    /** The keys of the rows that are wholly on the screen, from the top. */
    rows: [],
  };

  /** Waits until the page shows the model's values, and notes what it shows. */
  async function look() {
    const { typing } = designer;
    await soon(async () => {
      const { key, rows, values, isBusy } = await page.evaluate(readPage);
      Object.assign(designer, { key, rows });
      const isTyped = ([own, column]) => own === typing?.key && column === typing?.column;
      const wanted = ([own, column]) =>
        textOf(column.split(".").reduce((inner, name) => inner?.[name], model.records[own]));
      return isBusy ? "busy" : values.filter((each) => !isTyped(each) && each[2] !== wanted(each));
    }).toEqual([]);
  }

  const startTyping = async (key, column) => {
    const text = column === "hp" && random.below(4) === 0 ? "5o" : newText(column);
    await page.keyboard.type(text);
    designer.typing = { key, column, text, seen: model.records[key][column] };
  };
  /** Ends the typing. `control` is its field, and `overwrite` answers the question about a conflict. */
  const confirm = async (control, overwrite) => {
    const { key, column, text, seen } = designer.typing;
    const now = model.records[key][column];
    await expect(control.inputValue()).resolves.toBe(text);
    await control.press("Enter").then(settled);
    const isAsked = now !== seen && textOf(now) !== text;
    const insists = isValid(designer.typing) && (!isAsked || random.below(2) === 0);
    if (isAsked || !insists) world.expectFiles();
    if (insists && isAsked) await overwrite();
    if (insists) model.edit({ [key]: { [column]: parsed(column, text) } });
    else await control.press("Escape");
    designer.typing = undefined;
  };
  const abandon = async () => {
    const { key, column, text } = designer.typing;
    await go("#/problems");
    if (text !== textOf(model.records[key][column])) await expectNote(text);
    designer.typing = undefined;
    await go("#/table/T");
  };
  const expectNote = async (text) => {
    await soon(() => page.textContent(".note")).toContain(text);
    await studio.click("Dismiss");
  };
  const undo = async () => {
    await page.locator("h1, .sheet").first().focus();
    await press("Control+z");
    model.undo();
    if ((await page.locator(".note.fault").count()) > 0) await studio.click("Dismiss");
  };

  /** Selects up to three cells of a column, and returns their keys. */
  const selectRange = async (column) => {
    const top = random.below(designer.rows.length);
    const keys = designer.rows.slice(top, top + 1 + random.below(3));
    await cell(keys[0], column).click();
    if (keys.length > 1) await cell(keys.at(-1), column).click({ modifiers: ["Shift"] });
    return keys;
  };
  const setAll = (keys, column, texts) =>
    model.edit(Object.fromEntries(keys.map((key, i) => [key, { [column]: parsed(column, texts[i]) }])));
  const inAnyTable = {
    scroll: () => page.locator(".sheet").evaluate((sheet, y) => sheet.scrollTo(0, y), random.below(3) * 500),
    sort: () => page.locator(`[data-heading="${random.pick(["key", ...COLUMNS])}"] button`).click(),
    async filter() {
      const text = random.pick(["", "", "1", "2"]);
      await field("Filter rows").fill(text);
      if (!designer.typing || designer.typing.key.includes(text)) return;
      await expectNote(designer.typing.text);
      designer.typing = undefined;
    },
  };
  const inIdleTable = {
    ...inAnyTable,
    undo,
    open: () => go(`#/asset/T:${random.pick(designer.rows)}`),
    async type() {
      const [key, column] = [random.pick(designer.rows), random.pick(COLUMNS)];
      await cell(key, column).click();
      await startTyping(key, column);
    },
    async paste() {
      const column = random.pick(COLUMNS);
      const keys = await selectRange(column);
      const texts = keys.map(() => (random.below(4) === 0 ? "" : newText(column)));
      await studio.setClipboard(texts.map((text) => `${text}\r\n`).join(""));
      await press("Control+v");
      setAll(keys, column, texts);
    },
    async "copy and paste"() {
      const column = random.pick(COLUMNS);
      const keys = await selectRange(column);
      const texts = keys.map((key) => textOf(model.records[key][column]));
      await press("Control+c");
      const top = random.below(designer.rows.length - keys.length + 1);
      await cell(designer.rows[top], column).click();
      await press("Control+v");
      setAll(designer.rows.slice(top, top + keys.length), column, texts);
    },
    async delete() {
      const column = random.pick(COLUMNS);
      const keys = await selectRange(column);
      await press("Delete");
      setAll(
        keys,
        column,
        keys.map(() => ""),
      );
    },
    async "double click a cell"() {
      await studio.doubleClick(cell(random.pick(designer.rows), random.pick(COLUMNS)));
      await page.locator(".sheet textarea").press("Enter");
    },
  };
  const inTypingTable = {
    ...inAnyTable,
    abandon,
    confirm: () => confirm(page.locator(".sheet textarea"), () => press("Enter")),
  };

  /**
   * Drags from one point to another, and returns whether a text editor has saved `fields` while the button was down.
   */
  const drag = async (from, to, fields) => {
    const isDisturbed = random.below(2) === 0;
    await page.mouse.move(...from);
    await page.mouse.down();
    await page.mouse.move(...to, { steps: 2 });
    if (isDisturbed) {
      const note = `dragged${random.below(1e6)}`;
      world.saveOutside(designer.key, { ...fields, note });
      await soon(() => field("note").inputValue()).toBe(note);
    }
    await page.mouse.up();
    await settled();
    return isDisturbed;
  };
  const centreOf = async (control) => {
    const { x, y, width, height } = await control.boundingBox();
    return [x + width / 2, y + height / 2];
  };
  const inIdleGrid = {
    undo,
    close: () => go("#/table/T"),
    async "type in the grid"() {
      const column = random.pick(COLUMNS);
      await field(column).selectText();
      await startTyping(designer.key, column);
    },
    async "double click Remove"() {
      const { tags } = model.records[designer.key];
      if (tags.length < 2) return;
      await studio.doubleClick(studio.button("Remove tags[0]"));
      model.edit({ [designer.key]: { tags: tags.slice(1) } });
    },
    async "drag a marker"() {
      const { at } = model.records[designer.key];
      await studio.click("Show the whole map");
      const [x, y] = await centreOf(page.locator(".mark"));
      const unit = await page.locator(".map > svg").evaluate((svg) => svg.getScreenCTM().a);
      const by = random.pick([-1, 0, 1]);
      if (!(await drag([x, y], [x + by * unit + 1, y + 2], { at: { x: at.x + 5, y: at.y } })))
        model.edit({ [designer.key]: { at: { x: at.x + by, y: at.y } } });
    },
    async "drag a slider"() {
      const { hp = 0 } = model.records[designer.key];
      const [x, y] = await centreOf(field("Slider of hp"));
      const end = hp > 50 ? 0 : 100;
      if (await drag([x, y], [x + (end ? 300 : -300), y], { hp: hp === 50 ? 51 : 50 }))
        await studio.click("Keep the file's");
      else model.edit({ [designer.key]: { hp: end } });
    },
  };
  const inTypingGrid = {
    abandon,
    "confirm in the grid": () => confirm(field(designer.typing.column), () => studio.click("Use mine")),
  };
  const choices = () => {
    if (designer.key) return designer.typing ? inTypingGrid : inIdleGrid;
    return designer.typing ? inTypingTable : inIdleTable;
  };
  return Object.assign(designer, { page, settled, look, choices });
}

/** Runs in the page. Returns what it shows, with each value as its asset's key, its column and its text. */
async function readPage() {
  // A scroll is drawn in the frame after it.
  await new Promise((resume) => requestAnimationFrame(() => setTimeout(resume)));
  const all = (selector) => [...document.querySelectorAll(selector)];
  const key = /^#\/asset\/T:(\w+)/.exec(location.hash)?.[1];
  const keyOf = (element) => element.closest("[data-id]").dataset.id.slice(2);
  if (key) {
    const inputs = ["hp", "note", "saves", "at.x"].flatMap((label) => all(`input[aria-label="${label}"]`));
    const tags = all('input[aria-label^="tags["]').map(({ value }) => value);
    const values = [...inputs.map((input) => [key, input.ariaLabel, input.value]), [key, "tags", String(tags)]];
    return { key, rows: [], values, isBusy: inputs.length < 4 || all("h1")[0].textContent !== key };
  }
  const [head, sheet] = [".sheet .head", ".sheet"].map((selector) => all(selector)[0]?.getBoundingClientRect());
  const rows = all("[data-id]")
    .map((row) => [keyOf(row), row.getBoundingClientRect()])
    .filter(([, box]) => box.top >= head.bottom && box.bottom <= sheet.bottom - 60)
    .sort(([, a], [, b]) => a.top - b.top)
    .map(([own]) => own);
  const values = all("[data-column=hp], [data-column=note], [data-column=saves]").map((cell) => [
    keyOf(cell),
    cell.dataset.column,
    cell.textContent,
  ]);
  return { key, rows, values, isBusy: rows.length === 0 || values.length === 0 || all("[aria-busy=true]").length > 0 };
}
