// Tests the studio with a user who types faster than edits are saved, while a text editor changes the same files.
import { expect } from "vitest";
import { soon } from "../../support/live.js";
import { oneType, TestProject } from "../../support/project.js";
import { integer, list, object, string } from "../../support/schemas.js";
import { openStudio } from "../../support/studio.js";
import { testWith } from "../../support/tools.js";

const schema = object({
  hp: { ...integer, minimum: 0 },
  note: { type: ["string", "null"] },
  extra: {},
  rows: list(object({ name: string, n: integer })),
  pair: list(integer, { minItems: 2 }),
});
const recordReader = (project) => (key) => JSON.parse(project.read(`t/${key}.json`));

testWith(["browser"], "in the table, each value lands in the cell that it was typed or pasted in", async () => {
  const heir = { $extends: "b" };
  const files = { b: { hp: 1, note: null, extra: "12" }, c: heir, d: heir, e: { hp: 1 }, f: { hp: 1, note: "n" } };
  const project = oneType(schema, Object.fromEntries(Object.entries(files).map(([key, own]) => [`${key}.json`, own])));
  const saved = recordReader(project);
  const { page, settled, clipboard, setClipboard } = await openStudio(project, "#/table/T");
  const cell = (key, column = "hp") => page.locator(`[data-id="T:${key}"] [data-column="${column}"]`);
  const hps = () => [..."bcdef"].map((key) => saved(key).hp);

  await cell("b").click();
  await setClipboard("2\n1\n1");
  await page.keyboard.press("Control+v");
  await soon(() => page.textContent(".note")).toContain("followed a parent's new value: c hp, d hp");

  await page.keyboard.type("51\n52\n-3\n54\n55\n");
  await soon(hps).toEqual([51, 52, undefined, 54, 55]);
  expect([await cell("d").textContent(), await cell("d").getAttribute("title")]).toEqual([
    "-3",
    expect.stringContaining("at least 0"),
  ]);

  await cell("b").click();
  await page.keyboard.type("61");
  await cell("e").click();
  project.write({ "t/a.json": {} });
  await cell("a").waitFor();
  await page.keyboard.type("62\n");
  await soon(hps).toEqual([61, 52, undefined, 62, 55]);

  await cell("b", "note").click();
  await cell("b", "extra").click({ modifiers: ["Shift"] });
  await page.keyboard.press("Control+c");
  await soon(clipboard).toContain("null");
  await cell("f", "note").click();
  await page.keyboard.press("Control+v");
  await soon(() => saved("f")).toEqual({ hp: 55, note: null, extra: "12" });
  await settled();
  await page
    .locator(".sheet")
    .evaluate((sheet) =>
      sheet.dispatchEvent(new ClipboardEvent("paste", { bubbles: true, clipboardData: new DataTransfer() })),
    );
  await soon(() => page.textContent(".status")).toBe("There is no text to paste.");
  expect(page.errors).toEqual([]);
});

testWith(["browser"], "in the grid, typed text goes neither to another item nor over another's save", async () => {
  const rows = ["one", "two", "three"].map((name) => ({ name, n: 1 }));
  const project = oneType(schema, { "a.json": { hp: 1, rows }, "b.json": { hp: 2 }, "c.json": { $extends: "b" } });
  const saved = recordReader(project);
  const names = () => saved("a").rows.map(({ name }) => name);
  const { page, field, row, button, go, click, doubleClick, submit, settled } = await openStudio(
    project,
    "#/asset/T:a",
  );

  await button("Move rows[0] down").press("Enter");
  await soon(() => page.evaluate("document.activeElement.ariaLabel")).toBe("Move rows[1] down");
  await page.keyboard.press("Enter");
  await soon(names).toEqual(["two", "three", "one"]);
  await settled();
  await doubleClick(button("Remove rows[0]"));
  expect(names()).toEqual(["three", "one"]);

  await field("rows[0].n").fill("99");
  project.write({ "t/a.json": { hp: 1, rows: [rows[0]] } });
  await soon(() => row("/rows/0/n").textContent()).toContain("this may be another item");
  await page.keyboard.press("Enter");
  await click("Keep the file's");
  await click("Add to pair");
  await submit();
  expect(saved("a")).toEqual({ hp: 1, rows: [rows[0]], pair: [0, 0] });

  await go("#/asset/T:a?with=T:b");
  await soon(() => field("hp").getAttribute("placeholder")).toBe("mixed");
  await field("hp").fill("20");
  project.write({ "t/b.json": { hp: 8 } });
  await soon(() => row("/hp").textContent()).toContain("a file changed one of these values");
  await page.keyboard.press("Enter");
  await click("Keep the file's");

  await go("#/asset/T:c");
  await soon(() => page.textContent("h1")).toBe("c");
  await click("Unset hp");
  expect(await row("/hp").textContent()).toContain("dropped from b");
  await click("Revert hp");
  expect([saved("b"), saved("c"), page.errors]).toEqual([{ hp: 8 }, { $extends: "b" }, []]);
});

testWith(["browser"], "an action's form keeps to the text that it was opened on", async () => {
  const quest = (first, added = "") =>
    `Quest Q {\n  Function Pick(Number n = Sqrt(4)) { }\n  State S { OnEnter() {\n    ${first}\n    Wait(1)\n${added}    Finish()\n  } }\n}\n`;
  const project = new TestProject().write({
    "bake.json": { scripts: { sources: ["*.zephyr"] } },
    "q.zephyr": quest("Wait(1)"),
  });
  const { page, field, button, click, submit } = await openStudio(project, "#/quest/Q");
  await button("Change Wait").first().click();
  await field("seconds").fill("7");
  project.write({ "q.zephyr": quest("Wait(2)") });
  await soon(() => page.textContent("main")).toContain("Wait 2 seconds");
  await page.locator("dialog [type=submit]").click();
  await soon(() => page.textContent("dialog")).toContain("changed");
  await click("Cancel");

  await click("Add an action to OnEnter");
  await field("What").selectOption("Pick");
  await field("n").waitFor();
  await submit();
  expect([project.read("q.zephyr"), page.errors]).toEqual([quest("Wait(2)", "    Pick()\n"), []]);
});

testWith(["browser"], "an action's form takes lists of lists and of vectors", async () => {
  const project = new TestProject().write({
    "bake.json": { scripts: { sources: ["*.zephyr"] } },
    "host.zephyr": "Native Function Lay(List<List<Number>> rows, List<Vec2> path)",
    "q.zephyr": "Quest Q { State S { OnEnter() { Finish() } } }",
  });
  const { page, click, submit } = await openStudio(project, "#/quest/Q");
  const addTo = async (label) => {
    await click(`Add to ${label}`);
    await page.locator("dialog").last().locator(".row").first().waitFor();
    await page.locator("dialog [type=submit]").last().click();
    await soon(() => page.locator("dialog").count()).toBe(1);
  };
  await click("Add an action to OnEnter");
  for (const label of ["rows", "rows[0]", "path"]) await addTo(label);
  await submit();
  expect([project.read("q.zephyr"), page.errors]).toEqual([
    expect.stringContaining("Lay(rows: [[0]], path: [Vec2(0, 0)])"),
    [],
  ]);
});
