// The table's buttons for export and import.
import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { screenshot } from "../../support/browser.js";
import { oneType } from "../../support/project.js";
import { unit } from "../../support/schemas.js";
import { openStudio } from "../../support/studio.js";
import { testWith } from "../../support/tools.js";

testWith(["browser"], "a table is exported, and an import is shown, applied and undone", async () => {
  const project = oneType(unit, { "wolf.ini": "name = Grå\nhp = 12\n", "pup.ini": "$extends = wolf\n" });
  const before = project.snapshot("t");
  const { page, button, submit, click } = await openStudio(project, "#/table/T");
  const [download] = await Promise.all([page.waitForEvent("download"), button("Export CSV").click()]);
  const csv = readFileSync(await download.path(), "utf8");
  const choose = async (text) => {
    await page
      .locator("input[type=file]")
      .setInputFiles({ name: "T.csv", mimeType: "text/csv", buffer: Buffer.from(text) });
    return page.locator("dialog").textContent();
  };

  expect(await choose(csv.replace("wolf,,Grå,12", "wolf,,Grå,<b>"))).toContain('must be a whole number, not "<b>"');
  await screenshot(page, "import-errors");
  await submit();
  expect(await choose(`${csv.replace("wolf,,Grå,12", "wolf,,Grå,20")}cub,pup`)).toContain("wolfhp1220cuba new asset");
  await screenshot(page, "import");
  expect(project.snapshot("t")).toEqual(before);
  await submit();
  expect([project.read("t/wolf.ini"), project.read("t/cub.ini")]).toEqual([
    "name = Grå\nhp = 20\n",
    "$extends = pup\n",
  ]);
  await click("Undo");
  expect(project.snapshot("t")).toEqual(before);
});
