// Tests that the Live tab edits the game that it names, and never a file.
import { expect } from "vitest";
import { createWorld } from "../../../src/runtime/vm/index.js";
import { screenshot } from "../../support/browser.js";
import { linked, soon } from "../../support/live.js";
import { oneType } from "../../support/project.js";
import { integer, object } from "../../support/schemas.js";
import { openStudio } from "../../support/studio.js";
import { testWith } from "../../support/tools.js";

testWith(["browser"], "edits and undo in the Live tab go to the chosen game, also after a reload", async () => {
  const project = oneType(object({ hp: integer }), { "a.ini": "hp = 1\n" });
  const settings = { ...JSON.parse(project.read("bake.json")), scripts: { sources: ["*.zephyr"] } };
  project.write({ "bake.json": settings, "bell.zephyr": "Number rings" });
  const { page, field, go, enter, settled } = await openStudio(project, "#/asset/T:a");
  await enter("hp", "2");
  const startGame = async () => {
    const { content, link } = await linked(project, { folder: project.dir });
    return { link, bell: createWorld(content).spawn("bell", { id: "tower" }) };
  };
  const games = [await startGame(), await startGame()];
  const rings = () => games.map(({ bell }) => bell.get("rings"));
  const shows = async (game, value) => {
    await soon(() => field("Game").inputValue()).toBe(game);
    await soon(() => field("variables.rings").inputValue()).toBe(value);
  };
  const undo = () => page.keyboard.press("Control+z").then(settled);

  await go("#/live/Entity/bell:tower");
  await shows("2", "0");
  await enter("variables.rings", "2");
  await field("Game").selectOption("1");
  await shows("1", "0");
  await page.getByRole("link", { name: "Quests" }).click();
  await page.getByRole("link", { name: "Live" }).click();
  await shows("1", "0");
  await enter("variables.rings", "1");
  expect(rings()).toEqual([1, 2]);

  await page.setViewportSize({ width: 720, height: 760 });
  await page.reload();
  await shows("1", "1");
  await screenshot(page, "live-narrow");
  await undo();
  expect(rings()).toEqual([0, 2]);
  await undo();
  expect(await page.textContent(".note")).toContain("there is nothing to undo");

  await field("variables.rings").fill("9");
  games[0].link.close();
  await soon(() => field("variables.rings").inputValue()).toBe("2");
  expect(await page.textContent(".note")).toContain("It was to be: 9");
  games[1].link.close();
  await soon(() => page.textContent("h1")).toBe("No game is connected");
  await undo();
  expect([rings(), project.read("t/a.ini"), page.errors]).toEqual([[0, 2], "hp = 2\n", []]);
});
