// Plays the sample game in Chromium, under Vite's server and as a production build.
import { join } from "node:path";
import { expect, test } from "vitest";
import { openPage, screenshot, visit } from "../support/browser.js";
import { replaceIn, sampleGame, startVite, VITE, walkUntil } from "../support/game.js";
import { soon, toolFor } from "../support/live.js";
import { PACKAGE } from "../support/project.js";
import { testWith } from "../support/tools.js";

const CRAB = "Entity/enemies/lurker:crab-1";
const LURKER = "content/scripts/enemies/lurker.zephyr";

/** Walks from the jetty to the locked door, fetches its key, and goes through into the cellar. */
async function throughTheLockedDoor(page) {
  await soon(() => page.textContent("#room")).toBe("The Landing");
  await walkUntil(page, ["KeyD", "KeyW"], "#speech", "Locked. It needs the Cellar key.");
  await screenshot(page, "game-locked");
  await page.keyboard.press("KeyE");
  // The hero stopped at the very edge of the door's reach. From the east wall, walking north cannot miss the door.
  await walkUntil(page, ["KeyS", "KeyD"], "#bag", "Cellar key");
  await walkUntil(page, ["KeyW"], "#room", "The Keeper's Cellar");
  await screenshot(page, "game-cellar");
}

/** Returns the sample game with a hero who survives the test's fights. */
function gameWithToughHero() {
  const project = sampleGame();
  replaceIn(project, "content/settings.ini", "health = 30", "health = 300");
  // The hero starts by the top wall, so that the way to the door is the same at any frame rate.
  replaceIn(project, "content/levels/landing.json", '"start": { "x": 3, "y": 5 }', '"start": { "x": 9, "y": 2 }');
  return project;
}

testWith(["browser"], "a designer changes the game while it is played", async () => {
  const project = gameWithToughHero();
  // The crab counts its calls of Walk, which shows that its script runs even while it stands still.
  replaceIn(project, LURKER, "Number fleesAt", "Number fleesAt\nNumber walks");
  replaceIn(project, LURKER, "Walk(prey.position, speed)", "Walk(prey.position, speed)\n      walks += 1");
  const vite = await startVite(project);
  const page = await openPage(vite.url);
  await throughTheLockedDoor(page);
  await page.evaluate("window.isSamePage = true");
  await walkUntil(page, ["KeyS"], "#room", "The Landing");

  const tool = await toolFor(project);
  const crab = () => tool.value(CRAB);
  const put = (id, x, y) => tool.apply([{ op: "set", id, path: ["properties", "position"], value: { x, y } }]);
  await page.keyboard.press("KeyD");
  await put("Entity/hero:hero", 16, 6);
  await put(CRAB, 16.4, 6);
  await page.keyboard.press("Space");
  await soon(crab).toMatchObject({ state: "Chase", properties: { health: 6 }, variables: { speed: 1.5 } });
  await screenshot(page, "game-fight");

  replaceIn(project, "content/enemies/crab.ini", "speed = 1.5", "speed = 0");
  await soon(crab).toMatchObject({ state: "Chase", properties: { health: 6 }, variables: { speed: 0 } });
  await put(CRAB, 8, 6);
  const walks = async () => (await crab()).variables.walks;
  const walksBefore = await walks();
  await soon(walks).toBeGreaterThan(walksBefore + 30);
  expect((await crab()).properties.position).toEqual({ x: 8, y: 6 });
  replaceIn(project, LURKER, "Walk(prey.position, speed)", "Walk(prey.position, speed + 5)");
  await soon(async () => (await crab()).properties.position.x).toBeGreaterThan(14);
  expect(await crab()).toMatchObject({ state: "Chase", properties: { health: 6 } });

  replaceIn(project, "content/enemies/crab.ini", "health = 10", "helth = 10");
  await soon(() => page.locator("vite-error-overlay .frame").allTextContents()).toEqual([
    expect.stringMatching(/content\/enemies\/crab.ini:\d+:1: error: the schema has no field "helth"/),
  ]);
  await screenshot(page, "game-overlay");
  replaceIn(project, "content/enemies/crab.ini", "helth = 10", "health = 10");
  await soon(() => page.locator("vite-error-overlay").count()).toBe(0);

  replaceIn(project, LURKER, "damage: bite", "damage: bite / speed");
  await soon(() => vite.printed).toMatch(
    /\[sample\] content\/scripts\/enemies\/lurker.zephyr:\d+: this divides by zero/,
  );
  await screenshot(page, "game-stopped");
  replaceIn(project, LURKER, "damage: bite / speed", "damage: bite");
  await soon(async () => (await crab()).error).toBe(undefined);
  expect((await crab()).properties.health).toBe(6);

  await walkUntil(page, ["KeyT"], "#room", "Der Anleger");
  replaceIn(project, "content/locale/de.po", '"Der Anleger"', '"Die Landungsbrücke"');
  await soon(() => page.textContent("#room")).toBe("Die Landungsbrücke");
  await screenshot(page, "game-german");
  expect([await page.evaluate("window.isSamePage"), page.errors]).toEqual([true, []]);
});

testWith(["browser"], "the production build runs from a static server, saves and loads", async () => {
  const project = gameWithToughHero();
  project.must(process.execPath, VITE, "build", "examples/game");
  const shipped = Object.values(project.snapshot("examples/game/dist")).join();
  expect([shipped.includes("ContentError"), shipped.includes("WebSocket")]).toEqual([true, false]);
  const page = await visit(project, "examples/game/dist/");
  await throughTheLockedDoor(page);
  await walkUntil(page, ["KeyK"], "#toast", "Saved");
  await page.reload();
  await soon(() => page.textContent("#room")).toBe("The Landing");
  await walkUntil(page, ["KeyL"], "#room", "The Keeper's Cellar");
  expect(await page.textContent("#bag")).toContain("Cellar key");
  await walkUntil(page, ["KeyT"], "#bag", "Kellerschlüssel");
  await walkUntil(page, ["KeyT"], "#room", "Piwnica latarnika");
  await screenshot(page, "game-polish");
  expect([await page.textContent("#journal"), page.errors]).toEqual([expect.stringContaining("Porozmawiaj"), []]);
});

testWith(
  ["browser"],
  "content that has never been good shows its own error, and the game starts once it is mended",
  async () => {
    const project = sampleGame();
    replaceIn(project, "content/enemies/crab.ini", "health = 10", "health = many");
    const page = await openPage((await startVite(project)).url);
    // Vite reports that content.ts is missing as it fails to serve main.ts. The content's error must win over that.
    const statusOfMain = () =>
      performance.getEntriesByType("resource").find(({ name }) => name.includes("/src/main.ts"))?.responseStatus;
    await soon(() => page.evaluate(statusOfMain)).toBe(500);
    await soon(() => page.locator("vite-error-overlay .frame").allTextContents()).toEqual([
      expect.stringContaining("crab.ini"),
    ]);
    replaceIn(project, "content/enemies/crab.ini", "health = many", "health = 10");
    await soon(() => page.textContent("#room").catch(String)).toBe("The Landing");
  },
);

test("the game has no type errors, and a production build fails on the content's", () => {
  const project = sampleGame();
  expect(project.bake("build").status).toBe(0);
  project.must(process.execPath, join(PACKAGE, "node_modules/typescript/bin/tsc"), "-p", "examples/game");
  replaceIn(project, "content/enemies/crab.ini", "health = 10", "health = many");
  const { status, stderr } = project.run(process.execPath, [VITE, "build", "examples/game"]);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/content\/enemies\/crab.ini:\d+:10: error/)]);
});
