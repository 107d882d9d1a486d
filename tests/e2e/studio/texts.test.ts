// Tests translations in a browser: under an asset's field, and in the table of texts.
import { expect } from "vitest";
import { poText, TEXT, translated } from "../../support/languages.js";
import { soon } from "../../support/live.js";
import { openStudio } from "../../support/studio.js";
import { testWith } from "../../support/tools.js";

testWith(
  ["browser"],
  "translations are edited, checked, confirmed and undone, and a conflict is asked about",
  async () => {
    const project = translated(
      { name: TEXT, taunt: TEXT },
      {
        "t/wolf.json": { name: "Wolf", taunt: "Run, {who}! <img src=x>" },
        "t/cub.json": { $extends: "wolf" },
        "locale/de.po": poText(["Hound", "Hund", "T:wolf/name"]),
      },
      { languages: { source: "en", others: ["de", "ar"] } },
    );
    const before = project.snapshot("locale");
    const { page, field, button, enter, click, undoAll } = await openStudio(project, "#/asset/T:cub");
    await soon(() => page.locator("[data-status=stale] p").textContent()).toContain("Made for “Hound”");
    await click("Confirm");
    expect(project.read("locale/de.po")).toContain('msgid "Wolf"\nmsgstr "Hund"');
    await field("T:wolf/taunt in de").fill("Lauf, {wer}!");
    await soon(() => page.locator(".translation .fault").textContent()).toContain("{wer}");
    await enter("T:wolf/taunt in de", "Lauf, {who}! <img src=x>");

    await page.getByRole("link", { name: "Texts" }).click();
    await page.getByRole("button", { name: "missing 2" }).click();
    await enter("T:wolf/name in ar", "X ذئب!");
    expect(await field("T:wolf/name in ar").evaluate((input) => getComputedStyle(input).direction)).toBe("rtl");
    await button("missing 1").click();
    await soon(() => page.locator(".texts section").count()).toBe(1);
    expect([await page.textContent(".source-text p"), await page.locator("img").count()]).toEqual([
      "Run, {who}! <img src=x>",
      0,
    ]);
    await undoAll();
    expect(project.snapshot("locale")).toEqual(before);

    await field("T:wolf/name in de").fill("Meiner");
    project.write({ "locale/de.po": poText(["Wolf", "Ihrer", "T:wolf/name"]) });
    await soon(() => page.locator(".translation [role=alert]").textContent()).toContain("changed this to Ihrer");
    await click("Use mine");
    expect(project.read("locale/de.po")).toContain('msgstr "Meiner"');
    await page.getByRole("link", { name: "Texts" }).click();
    await page.getByRole("link", { name: "T:wolf/taunt" }).click();
    await soon(() => page.evaluate("document.activeElement.ariaLabel")).toBe("taunt");
    expect(page.errors).toEqual([]);
  },
);

testWith(["browser"], "a translation keeps the focus and what is typed when its source text changes", async () => {
  const project = translated(
    { name: TEXT },
    { "t/wolf.json": { name: "Wolf" }, "locale/de.po": poText(["Wolf", "Der Wolf", "T:wolf/name"]) },
  );
  const { page, field, click } = await openStudio(project, "#/asset/T:wolf");
  const german = field("T:wolf/name in de");
  await field("name").fill("Grey wolf");
  await german.click();
  await soon(() => page.textContent(".translation p")).toContain("Made for “Wolf”");
  expect(await page.evaluate("document.activeElement.ariaLabel")).toBe("T:wolf/name in de");

  await german.fill("Der graue Wolf");
  project.write({ "t/wolf.json": { name: "Old grey wolf" } });
  await soon(() => page.textContent(".translation [role=alert]")).toContain("You typed this for “Grey wolf”");
  const [notice, input] = await Promise.all([
    page.locator(".translation p > span").boundingBox(),
    german.boundingBox(),
  ]);
  expect(notice.width).toBeGreaterThan(0.8 * input.width);
  await page.keyboard.press("Enter");
  await click("Use mine");
  expect(project.read("locale/de.po")).toContain('msgid "Old grey wolf"\nmsgstr "Der graue Wolf"');
  expect(page.errors).toEqual([]);
});

testWith(["browser"], "a PO file that cannot be read is not taken for a changed translation", async () => {
  const german = poText(["Wolf", "Der Wolf", "T:wolf/name"]);
  const project = translated({ name: TEXT }, { "t/wolf.json": { name: "Wolf" }, "locale/de.po": german });
  const { page, field } = await openStudio(project, "#/texts");
  await field("T:wolf/name in de").fill("Meiner");
  project.write({ "locale/de.po": `${german}msgid` });
  await soon(() => page.textContent(".translation [role=alert]")).toBe("locale/de.po cannot be read");
  project.write({ "locale/de.po": german });
  await soon(() => page.locator(".translation [role=alert]").count()).toBe(0);
  await page.keyboard.press("Enter");
  await soon(() => project.read("locale/de.po")).toContain('msgstr "Meiner"');
});

testWith(["browser"], "a translation that is being typed outlasts a scroll through the table", async () => {
  const cries = Array.from({ length: 400 }, (_, i) => `Cry ${i}`);
  const project = translated({ cries: { type: "array", items: TEXT } }, { "t/wolf.json": { cries } });
  const { page, field } = await openStudio(project, "#/texts");
  await field("T:wolf/cries in de").first().fill("Ruf");
  await page.locator(".texts").evaluate((table) => table.scrollTo(0, table.scrollHeight));
  await page.getByText("Cry 399").waitFor();
  await page.keyboard.type(" null");
  await page.keyboard.press("Enter");
  await soon(() => project.has("locale/de.po") && project.read("locale/de.po")).toContain('"Cry 0"\nmsgstr "Ruf null"');
  expect(page.errors).toEqual([]);
});
