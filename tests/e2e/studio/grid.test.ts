// Tests that the property grid writes only what the user meant: once, and never over a value that they did not see.
import { expect } from "vitest";
import { screenshot } from "../../support/browser.js";
import { soon } from "../../support/live.js";
import { oneType, sample } from "../../support/project.js";
import { integer, list, object, string } from "../../support/schemas.js";
import { openStudio } from "../../support/studio.js";
import { testWith } from "../../support/tools.js";

const effect = (kind) => object({ kind: { const: kind }, n: integer }, { required: ["kind"] });
const schema = object({
  name: string,
  hp: { ...integer, minimum: 1, maximum: 100 },
  armour: { ...integer, default: 3 },
  tint: { ...string, format: "colour" },
  mood: { enum: ["calm", "angry", "sad"] },
  flies: { type: "boolean" },
  at: object({ x: integer, y: integer }),
  friends: list({ ...string, "x-ref": "T" }, { minItems: 1 }),
  effects: list({ oneOf: [effect("hurt"), effect("heal")] }),
  loot: { type: "object", additionalProperties: integer },
});

/** Opens the asset `a`. `saveOutside` changes it as a text editor would, and waits until the page shows that save. */
async function openGrid(a, others = {}) {
  const project = oneType(schema, { "a.json": a, "b.json": { name: "b" }, "c.json": { name: "c" }, ...others });
  const studio = await openStudio(project, "#/asset/T:a");
  const saved = (key = "a") => JSON.parse(project.read(`t/${key}.json`));
  let saves = 0;
  const saveOutside = async (changes) => {
    await studio.settled();
    const name = `save ${++saves}`;
    project.write({ "t/a.json": { ...saved(), ...changes, name } });
    await soon(() => studio.page.locator('main [aria-label="name"]').inputValue()).toBe(name);
  };
  await studio.field("name").waitFor();
  return { ...studio, project, saved, saveOutside, inDialog: studio.page.locator("dialog") };
}

testWith(["browser"], "no widget or dialog writes over a save that came after its gesture began", async () => {
  const hurt = { kind: "hurt", n: 1 };
  const start = { hp: 10, tint: "#000000", mood: "calm", friends: ["a"], effects: [hurt], loot: { gold: 1 } };
  const { page, project, field, row, button, click, submit, settled, saved, saveOutside, inDialog } =
    await openGrid(start);
  const whileHeld = async (control, changes, position = undefined) => {
    await control.hover({ position });
    await page.mouse.down();
    await saveOutside(changes);
    await page.mouse.up();
    await settled();
  };

  await field("friends[0]").fill("c");
  await page.getByRole("option", { name: "c", exact: true }).waitFor();
  await saveOutside({ friends: ["b"] });
  expect(await row("/friends/0").textContent()).toContain("the file changed this to b");
  expect(await row("/friends/0").getByRole("option").count()).toBe(0);
  await click("Use mine");
  expect(saved().friends).toEqual(["c"]);
  await field("friends[0]").click();
  await saveOutside({ friends: ["b"] });
  await page.getByRole("option", { name: "a", exact: true }).click();
  await click("Keep the file's");

  await whileHeld(field("Slider of hp"), { hp: 20 });
  await click("Keep the file's");
  await field("Swatch of tint").dispatchEvent("pointerdown");
  await saveOutside({ tint: "#111111" });
  await field("Swatch of tint").fill("#ff0000");
  await click("Keep the file's");
  await field("mood").dispatchEvent("pointerdown");
  await saveOutside({ mood: "sad" });
  await field("mood").selectOption("angry");
  await soon(() => row("/mood").textContent()).toContain("mood has changed");
  expect(saved()).toMatchObject({ hp: 20, tint: "#111111", mood: "sad", friends: ["b"] });

  const inserted = [{ kind: "hurt", n: 2 }, hurt];
  await field("Kind of effects[0]").selectOption("heal");
  await saveOutside({ effects: inserted });
  await inDialog.locator("[type=submit]").click();
  await soon(() => inDialog.locator(".fault").textContent()).toContain("may be another item");
  await screenshot(page, "grid-dialog-conflict");
  await click("Cancel");
  expect([saved().effects, await row("/mood").getByRole("alert").count()]).toEqual([inserted, 0]);
  await whileHeld(button("Remove effects[0]"), { effects: inserted.toReversed() });
  expect(saved().effects).toEqual(inserted.toReversed());

  await click("Add to loot");
  await field("Name").fill("gems");
  await saveOutside({ loot: { gold: 2 } });
  await button("Add anyway").click();
  await soon(() => saved().loot).toEqual({ gold: 2, gems: 0 });
  await soon(() => inDialog.count()).toBe(0);
  await click("Add to effects");
  await saveOutside({ hp: 21 });
  await submit();
  expect(saved().effects).toHaveLength(3);

  // These saves come too late for the page to hear of them first.
  await field("hp").fill("30");
  project.write({ "t/a.json": { ...saved(), mood: "calm" } });
  await page.keyboard.press("Enter");
  await soon(saved).toMatchObject({ hp: 30, mood: "calm" });
  await settled();
  await field("hp").fill("31");
  project.write({ "t/a.json": { ...saved(), hp: 40 } });
  await page.keyboard.press("Enter");
  await soon(() => row("/hp").textContent()).toContain("the file changed this to 40");
  expect([saved().hp, page.errors]).toEqual([40, []]);
});

testWith(["browser"], "one gesture is one edit, and quick gestures do not conflict with each other", async () => {
  const start = { hp: 10, friends: ["a", "b", "c", "a", "b"] };
  const { page, field, button, click, doubleClick, settled, saved, inDialog } = await openGrid(start);
  const hold = async (key) => {
    for (let i = 0; i < 3; i++) await page.keyboard.down(key).then(settled);
    await page.keyboard.up(key);
    await settled();
  };

  await field("hp").fill("11");
  for (const key of ["Enter", "Enter", "Tab"]) await page.keyboard.press(key);
  await hold("ArrowRight");
  expect(saved().hp).toBe(14);
  await click("Undo");
  expect(saved().hp).toBe(11);
  await click("Undo");
  expect(saved()).toEqual(start);

  await doubleClick(button("Remove friends[0]"));
  await doubleClick(button("Move friends[0] down"));
  await doubleClick(field("flies"));
  await button("Remove friends[0]").focus();
  await hold("Enter");
  expect(saved()).toEqual({ hp: 10, flies: true, friends: ["b", "a", "b"] });
  await doubleClick(button("Add to friends"));
  await inDialog.getByLabel("value").fill("c");
  await page.keyboard.press("Tab");
  await inDialog.locator("[type=submit]").dblclick();
  await soon(() => inDialog.count()).toBe(0);
  await settled();
  expect(saved().friends).toEqual(["b", "a", "b", "c"]);

  await field("at.x").focus();
  for (const key of ["1", "Tab", "2", "Enter", "3", "Enter"]) await page.keyboard.press(key);
  await field("friends[0]").fill("c");
  await button("Move friends[0] down").dispatchEvent("pointerdown");
  await button("Move friends[0] down").press("Enter");
  await settled();
  expect([saved().at, saved().friends, page.errors]).toEqual([{ x: 1, y: 23 }, ["a", "c", "b", "c"], []]);
});

testWith(
  ["browser"],
  "typed text is neither lost nor saved unasked, and a refusal goes when it is mended",
  async () => {
    const parent = { hp: 5, armour: 9, loot: { gold: 1, gems: 2 } };
    const dropping = { $extends: "p", armour: { $unset: true }, loot: { gold: { $unset: true } } };
    const { page, field, row, go, enter, click, settled, saved, saveOutside } = await openGrid(
      { $extends: "p", name: "a", hp: 5, friends: ["b"] },
      { "p.json": parent, "d.json": dropping, "e.json": dropping },
    );
    const marks = () => page.locator(".grid :is(.fault, .conflict, [aria-invalid=true])").count();
    const mends = [
      () => click("Revert hp"),
      () => field("Slider of hp").press("ArrowRight"),
      () => click("Undo"),
      () => saveOutside({ hp: 7 }),
    ];
    for (const [i, mend] of mends.entries()) {
      await enter("hp", i % 2 ? "4o" : "0");
      await soon(marks).toBe(2);
      await mend();
      await settled();
      await soon(marks).toBe(0);
      expect(await field("hp").inputValue()).toBe(String(saved().hp ?? parent.hp));
    }
    await click("Remove friends[0]");
    await soon(marks).toBe(1);
    await saveOutside({ friends: ["b", "c"] });
    expect(await marks()).toBe(0);

    await enter("hp", "4o");
    await field("name").fill("half");
    // This is all that a field hears when the user turns to another window.
    await field("name").dispatchEvent("focusout");
    await settled();
    expect(saved().name).not.toBe("half");
    await enter("name", "a");
    await field("armour").fill("x");
    await go("#/asset/T:b?with=T:c");
    await soon(() => page.textContent(".note")).toMatch(/hp of T:a was not saved.*4o.*armour of T:a was not saved.*x/s);

    await soon(() => field("name").getAttribute("placeholder")).toBe("mixed");
    for (const key of ["Enter", "x", "Backspace", "Enter", "Tab"]) await field("name").press(key);
    await settled();
    expect([saved("b"), saved("c")]).toEqual([{ name: "b" }, { name: "c" }]);

    await go("#/asset/T:d");
    await soon(() => row("/loot/gold").textContent()).toContain("dropped from p");
    expect(await row("/armour").textContent()).toContain("dropped from p");
    await click("Revert armour");
    await go("#/asset/T:d?with=T:e");
    await soon(() => row("/armour").textContent()).toContain("mixed");
    await click("Revert loot.gold");
    await soon(() => field("loot.gold").inputValue()).toBe("1");
    expect([await field("armour").getAttribute("placeholder"), page.errors]).toEqual(["mixed", []]);
  },
);

testWith(["browser"], "a dropped variable can be reverted, in a grid as narrow as 330 px", async () => {
  const project = sample();
  const PATCH = "content/festival/crab.ini";
  project.write({ [PATCH]: `${project.read(PATCH)}\n[variables]\n$unset = fleesAt\n` });
  const before = project.read("content/enemies/crab.ini");
  const { page, row, click, go } = await openStudio(project, "#/asset/Enemy:crab");
  await click("Unset variables.bite");
  expect(await row("/variables/bite").textContent()).toContain("dropped from eel");
  await click("Revert variables.bite");
  await click("Revert variables.fleesAt");
  expect([project.read("content/enemies/crab.ini"), project.read(PATCH)]).toEqual([
    before,
    expect.not.stringContaining("fleesAt"),
  ]);

  for (const id of ["Enemy:crab", "Ability:chill", "Level:landing"]) {
    await go(`#/asset/${id}`);
    await soon(() => page.textContent("h1")).toBe(id.split(":")[1]);
    const misfits = await page.locator(".grid").evaluate((grid) => {
      grid.style.width = "330px";
      // A row of a map shows its buttons only while it has the focus.
      grid.querySelector("[data-widget=tiles] input")?.focus();
      const { right } = grid.getBoundingClientRect();
      return [...grid.querySelectorAll(":is(input, select, button):not([type=checkbox], [type=color])")]
        .filter((control) => {
          const box = control.getBoundingClientRect();
          return control.checkVisibility() && (box.right > right || box.width < (control.matches("input") ? 60 : 20));
        })
        .map((control) => control.ariaLabel);
    });
    expect(misfits).toEqual([]);
    await screenshot(page, `grid-narrow-${id.split(":")[1]}`);
  }
  expect(page.errors).toEqual([]);
});
