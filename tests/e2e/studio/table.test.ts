// Tests that the studio's table writes only what the user meant, while other pages and a text editor change the files.
import { rmSync } from "node:fs";
import { expect } from "vitest";
import { screenshot } from "../../support/browser.js";
import { soon } from "../../support/live.js";
import { oneType, sample } from "../../support/project.js";
import { integer, object, string } from "../../support/schemas.js";
import { changedLines, openStudio } from "../../support/studio.js";
import { testWith } from "../../support/tools.js";

/** Adds short ways to use a type's table to those that `openStudio` gives. */
async function openTable(project, type) {
  const studio = await openStudio(project, `#/table/${type}`);
  const { page, field, settled } = studio;
  const cell = (key, column = "hp") => page.locator(`[data-id="${type}:${key}"] [data-column="${column}"]`);
  const ready = () => soon(() => page.locator(".sheet[aria-busy=true], .sheet [aria-busy=true]").count()).toBe(0);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
    await settled();
  };
  await page.locator("[role=gridcell].own").first().waitFor();
  return {
    ...studio,
    cell,
    press,
    keys: () => page.getByRole("rowheader").allTextContents(),
    toast: () => page.locator(".note").allTextContents().then(String),
    async type(text) {
      await page.keyboard.type(text);
      await settled();
    },
    async sortBy(title) {
      await page.locator(`[data-heading="${title}"] button`).click();
      await ready();
    },
    async filter(text) {
      await field("Filter rows").fill(text);
      await ready();
    },
    /** Holds a key down until it has repeated twice, with time to save between the repeats. */
    async hold(key) {
      for (let i = 0; i < 3; i += 1) await page.keyboard.down(key).then(settled);
      await page.keyboard.up(key);
    },
  };
}

testWith(["browser"], "an edit reaches the assets that this page shows, and overwrites no unseen save", async () => {
  const hps = { a: 4, b: 1, c: 3, d: 2 };
  const files = Object.fromEntries(Object.entries(hps).map(([key, hp]) => [`${key}.json`, { hp }]));
  const project = oneType(object({ hp: { ...integer, minimum: 0 }, note: string }), files);
  const saved = (key) => JSON.parse(project.read(`t/${key}.json`));
  const { server, page, cell, keys, press, type, sortBy, filter, toast, hold, click, doubleClick } = await openTable(
    project,
    "T",
  );
  const other = await page.context().browser().newPage();
  await other.goto(`${server.url}#/table/T`);
  await other.locator("[role=gridcell].own").first().waitFor();

  await sortBy("hp");
  await cell("b").click();
  await type("90\n");
  await soon(() => other.textContent('[data-id="T:b"] [data-column=hp]')).toBe("90");
  await cell("a").click();
  await press("Control+c");
  await cell("d").click();
  await press("Control+v");
  await cell("c").click();
  project.write({ "t/e.json": { hp: 0 } });
  await soon(keys).toEqual(["e", "b", "d", "c", "a"]);
  await press("Delete");
  expect([..."abcd"].map(saved)).toEqual([{ hp: 4 }, { hp: 90 }, {}, { hp: 4 }]);

  // The selection follows its asset through a sort, and passes to no other asset when its own is removed.
  await cell("e").click();
  await sortBy("hp");
  await type("7\n");
  expect(saved("e")).toEqual({ hp: 7 });
  await cell("e").click();
  await type("2");
  rmSync(project.path("t/e.json"));
  await soon(toast).toBe("Not saved: T:e hp = 2");
  await click("Dismiss");
  await page.locator(".sheet").focus();
  await type("5\n");
  expect([..."abcd"].map(saved)).toEqual([{ hp: 4 }, { hp: 90 }, {}, { hp: 4 }]);

  // A save in a text editor raises a question, which neither a held key nor a click answers.
  await cell("a").click();
  await type("11");
  project.write({ "t/a.json": { hp: 12, note: "x" } });
  await soon(() => cell("a", "note").textContent()).toBe("x");
  await hold("Enter");
  expect(await cell("a").textContent()).toContain("the file changed this to 12");
  await cell("b").click();
  expect([await cell("a").textContent(), saved("a").hp]).toEqual(["11", 12]);
  await doubleClick(cell("a"));
  await press("Enter");
  expect(saved("a").hp).toBe(11);

  // Edits of one cell in quick succession do not conflict, and an undo comes after them.
  await cell("b").click();
  await page.keyboard.type("1\n");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.type("2\n");
  await press("Control+z");
  expect(saved("b").hp).toBe(1);

  // A range that ends in a blank cell is pasted as it was copied.
  await sortBy("key");
  const before = project.snapshot("t");
  await cell("a", "note").click();
  await press("Shift+ArrowDown", "Control+c", "Control+v");
  await press("Control+a", "Control+c", "Control+v");
  expect(project.snapshot("t")).toEqual(before);
  await cell("b", "note").click();
  await press("Control+c", "ArrowUp", "Control+v");
  expect(saved("a")).toEqual({ hp: 11 });

  // A refused value stops being red however it is mended.
  const mends = [
    () => type("3\n"),
    () => press("Control+z"),
    () => press("ArrowUp", "Control+c", "ArrowDown", "Control+v"),
    () => project.write({ "t/b.json": { hp: 6 } }),
    () => press("Escape"),
    () => press("Delete"),
  ];
  for (const mend of mends) {
    await cell("b").click();
    await type("-1\n");
    await soon(toast).toContain("T:b hp = -1 was not saved");
    await page.locator(".refused").click();
    await mend();
    await soon(() => page.locator(".refused, .note.fault").count()).toBe(0);
  }

  // A row that an edit has made fail the filter stays, even when another asset is added.
  await filter("hp>3");
  await cell("d").click();
  await type("1\n");
  project.write({ "t/f.json": { hp: 9 }, "t/g.json": { hp: 1 } });
  await soon(keys).toEqual(["a", "f", "d"]);
  expect(page.errors).toEqual([]);
});

testWith(["browser"], "typed text outlasts scrolling and sorting, and is dropped only with a word", async () => {
  const fields = Object.fromEntries([..."pqrstuvwxyz"].map((name) => [name, string]));
  const records = Object.fromEntries(Array.from({ length: 300 }, (_, i) => [`u${i}`, { hp: i }]));
  const project = oneType(object({ hp: { type: "number" }, ...fields }), { "all.json": records }, { records: "/*" });
  const saved = () => JSON.parse(project.read("t/all.json"));
  const { page, cell, field, go, keys, press, type, sortBy, filter, toast } = await openTable(project, "T");
  const scrollAwayAndBack = async () => {
    await page.locator(".sheet").evaluate((sheet) => sheet.scrollTo(1e5, 1e5));
    await cell("u299", "z").waitFor();
    await page.locator(".sheet").evaluate((sheet) => sheet.scrollTo(0, 0));
    await cell("u0").waitFor();
  };

  await cell("u1").click();
  await type("25.5");
  await scrollAwayAndBack();
  await press("Enter");
  await type("5o\n");
  await scrollAwayAndBack();
  await press("Enter");
  await cell("u3").click();
  await type("33");
  await sortBy("key");
  expect(saved().u3).toEqual({ hp: 3 });
  await type("3\n");
  Object.assign(records, { u1: { hp: 25.5 }, u3: { hp: 333 } });
  expect([await cell("u2").textContent(), saved()]).toEqual(["5o", records]);

  // A copy reaches rows that were never on the screen, and a paste right after it waits for it.
  await press("Control+ArrowUp", "Control+Shift+ArrowDown", "Control+c", "Control+v");
  await soon(() => cell("u2").textContent()).toBe("2");
  expect(saved()).toEqual(records);

  await type("/u29");
  await soon(async () => (await keys()).length).toBe(11);
  await cell("u29").click();
  await type("8");
  await filter("u28");
  await soon(toast).toBe("Not saved: T:u29 hp = 8");

  const edge = await field("Width of hp").boundingBox();
  await page.mouse.move(edge.x + 4, edge.y + 9);
  await page.mouse.down();
  await page.mouse.move(edge.x + 104, edge.y + 9, { steps: 2 });
  await page.mouse.up();
  await field("Width of hp").press("ArrowRight");
  await field("Filter columns").fill("p");
  await cell("u28").click();
  await type("9");
  await go("#/problems");
  await soon(toast).toBe("Not saved: T:u29 hp = 8\nNot saved: T:u28 hp = 9");
  await go("#/table/T");
  await page.reload();
  await soon(() => page.getByRole("columnheader").allTextContents()).toEqual(["key", "hp", "p"]);
  expect([(await keys()).at(0), (await keys()).length]).toEqual(["u289", 11]);
  expect([(await cell("u28").boundingBox()).width, (await cell("u28", "p").boundingBox()).x]).toEqual([204, 384]);
  expect([saved(), page.errors]).toEqual([records, []]);
});

testWith(["browser"], "one gesture reverts one layer of a patched cell, and a broken row says so", async () => {
  const project = sample();
  project.write({ "content/festival/crab.ini": "health = 12\nname = Party crab\n" });
  const first = project.snapshot("content");
  const { page, cell, press, hold, type } = await openTable(project, "Enemy");
  const gestures = [() => press("Enter", "Backspace", "Enter"), () => hold("Delete")];
  for (const gesture of gestures) {
    await cell("crab", "health").click();
    await gesture();
    expect(changedLines(first, project.snapshot("content"))).toEqual({ "festival/crab.ini": ["-health = 12"] });
    await press("Control+z");
    expect(project.snapshot("content")).toEqual(first);
  }

  project.write({ "content/enemies/ghost.ini": "$extends = nobody\n" });
  const ghost = page.locator('[data-id="Enemy:ghost"]');
  await soon(() => ghost.textContent()).toContain("nobody");
  await screenshot(page, "table-1280");
  await page.setViewportSize({ width: 720, height: 500 });
  await cell("crab", "health").click();
  await type("5o\n");
  const message = await page.locator(".sheet .fault").boundingBox();
  expect(message.x + message.width).toBeLessThanOrEqual(720);
  await screenshot(page, "table-720");
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(720);
  await ghost.getByText("See the problems").click();
  await soon(() => page.textContent(".problems")).toContain("nobody");
  expect(page.errors).toEqual([]);
});
