// Drives the studio's dialogs for whole assets in Chromium, and checks the text that they leave on disk.
import { expect } from "vitest";
import { screenshot } from "../../support/browser.js";
import { soon } from "../../support/live.js";
import { sample } from "../../support/project.js";
import { changedLines, openStudio } from "../../support/studio.js";
import { testWith } from "../../support/tools.js";

async function open(hash) {
  const project = sample();
  const before = project.snapshot("content");
  const studio = await openStudio(project, hash);
  const { page, go } = studio;
  const dialog = page.locator("dialog").last();
  return {
    ...studio,
    project,
    changes: () => changedLines(before, project.snapshot("content")),
    inDialog: (label) => dialog.getByLabel(label, { exact: true }),
    async refused(reason) {
      await dialog.locator("[type=submit]").click();
      await soon(() => dialog.textContent()).toContain(reason);
    },
    async show(id) {
      await go(`#/asset/${id}`);
      await soon(() => page.textContent("h1")).toBe(id.split(":")[1]);
    },
    async shoot(name) {
      for (const width of process.env.SCREENSHOTS ? [720, 1280] : []) {
        await page.setViewportSize({ width, height: 760 });
        await screenshot(page, `${name}-${width}`);
      }
    },
  };
}

testWith(["browser"], "new assets and items hold only what was set, and undo spares one that is used", async () => {
  const { project, page, click, submit, changes, inDialog, refused, show, shoot } = await open("#/asset/Ability:jab");
  await click("New asset");
  await inDialog("Key").fill("  ");
  await inDialog("name").fill("Poke");
  await refused("a key cannot be blank");
  await inDialog("Key").fill(" poke ");
  expect(await inDialog("reach").inputValue()).toBe("0");
  await inDialog("Add to effects").click();
  await soon(() => inDialog("element").inputValue()).not.toBe("");
  await page.locator("dialog [type=submit]").last().click();
  await soon(() => page.locator("dialog").count()).toBe(1);
  await submit();
  await soon(() => page.textContent("h1")).toBe("poke");
  await click("Add to effects");
  await soon(() => inDialog("element").inputValue()).not.toBe("");
  await submit();
  expect(project.read("content/abilities/poke.xml")).toBe(
    '<ability name="Poke" cooldown="0">\n  <hurt amount="1"/>\n  <hurt amount="1"/>\n</ability>\n',
  );

  await show("Enemy:eel");
  await click("New asset");
  await inDialog("Key").fill("elver");
  await inDialog("health").fill("2");
  await inDialog("Extends").fill("ee");
  await page.getByRole("listbox").getByText("eel", { exact: true }).click();
  await soon(() => inDialog("name").inputValue()).toBe("Cellar eel");
  expect(await inDialog("health").inputValue()).toBe("2");
  await shoot("new-asset");
  await submit();
  expect(changes()["enemies/elver.ini"]).toEqual(["+$extends = eel", "+health = 2"]);

  project.write({ "content/enemies/fry.ini": "$extends = elver\n" });
  await page.getByRole("treeitem", { name: "fry" }).waitFor();
  await click("Undo");
  await page.getByText("Cannot undo: Enemy:elver is used by Enemy:fry").waitFor();
  expect(project.has("content/enemies/elver.ini")).toBe(true);

  await page.getByRole("treeitem", { name: "elver" }).click();
  await page.getByRole("treeitem", { name: "fry" }).click({ modifiers: ["Control"] });
  await soon(() => page.textContent("h1")).toBe("2 assets");
  await click("Delete");
  await submit();
  expect([Object.keys(changes()), page.errors]).toEqual([["abilities/poke.xml"], []]);
});

testWith(["browser"], "a patched asset is renamed, copied and given parents, and saves keep their keys", async () => {
  const { project, page, click, submit, inDialog, refused, show, shoot } = await open("#/asset/Enemy:crab");
  const redirects = () => JSON.parse(project.read("bake.json")).redirects;
  const patches = () => Object.keys(project.snapshot("content/festival"));
  await click("Rename");
  await inDialog("Key").fill("lobster");
  await submit();
  await soon(() => page.textContent("h1")).toBe("lobster");
  await click("Duplicate");
  await submit();
  await soon(() => page.textContent("h1")).toBe("lobster_copy");
  expect([patches(), redirects()]).toEqual([["lobster.ini", "lobster_copy.ini"], { Enemy: { crab: "lobster" } }]);

  await click("Parents");
  await inDialog("Parent 1").fill("");
  await refused('"script"');
  await inDialog("Parent 1").fill("eel");
  await inDialog("Parent 2").fill("moth");
  await page.getByRole("option", { name: "mother_eel" }).waitFor();
  await shoot("parents");
  await page.getByRole("option", { name: "mother_eel" }).click();
  await submit();
  expect(project.read("content/enemies/lobster_copy.ini")).toMatch(/^\$extends = eel, mother_eel\n/);
  await soon(() => page.textContent(".title")).toContain("extends eel, mother_eel");
  await shoot("heading");

  await click("Rename");
  await inDialog("Key").fill("prawn");
  await submit();
  await soon(() => page.textContent("h1")).toBe("prawn");
  await click("Delete");
  await submit();
  expect(patches()).toEqual(["lobster.ini"]);

  await show("Script:door");
  // The script's first state has a button of the same name, further down.
  await page.getByRole("button", { name: "Rename", exact: true }).first().click();
  const box = page.locator("dialog [type=checkbox]");
  await soon(() => box.isChecked()).toBe(true);
  await box.uncheck();
  await page.getByText("will lose whatever has the old key").waitFor();
  await shoot("rename");
  await box.check();
  await inDialog("Key").fill("gate");
  await submit();
  expect([redirects(), page.errors]).toEqual([{ Enemy: { crab: "lobster" }, Script: { door: "gate" } }, []]);
});

testWith(
  ["browser"],
  "a dialog keeps what was typed through a new parent, an open list and an outside save",
  async () => {
    const project = sample();
    const { page, field, go, click, submit } = await openStudio(project, "#/asset/Item:icicle");
    const inDialog = (label) => page.locator("dialog").getByLabel(label, { exact: true });
    await click("New asset");
    await inDialog("Key").fill("stick");
    await inDialog("name").fill("Stick");
    for (const [typed, parent, ability] of [
      ["0", "icicle", "chill"],
      ["4o", "lamplighter", "flare"],
    ]) {
      await inDialog("price").fill(typed);
      await inDialog("Extends").fill(parent);
      await soon(() => inDialog("ability").inputValue()).toBe(ability);
      expect(await inDialog("price").inputValue()).toBe(typed);
    }
    await inDialog("price").fill("70");
    await submit();
    expect(project.read("content/items/supplies.xml")).toMatch(/id="stick".*70/s);

    await click("Parents");
    await inDialog("Parent 1").fill("l");
    await page.getByRole("option", { name: "lantern" }).waitFor();
    await inDialog("Parent 1").fill("");
    await page.getByRole("option", { name: "boathook" }).waitFor();
    await page.locator("dialog [type=submit]").click({ trial: true });
    await click("Cancel");

    const ARRIVAL = "content/quests/harbour/arrival.zephyr";
    await go("#/quest/Arrival");
    await page.getByRole("button", { name: "Add an action" }).first().click();
    await field("What").selectOption("Wait");
    await field("seconds").fill("17");
    project.write({
      [ARRIVAL]: `// A line more.\n${project.read(ARRIVAL).replace("harbour is dark", "port is dark")}`,
    });
    await soon(() => page.textContent(".quest-panel")).toContain("port is dark");
    await submit();
    expect(project.read(ARRIVAL)).toMatch(/port is dark.*"Keeper"\) \{\s*Wait\(17\)/s);
  },
);
