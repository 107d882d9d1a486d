// Edits the sample game while it is played in Chromium, and checks that no edit leaves the player stranded.
import { expect } from "vitest";
import { restartQuestCommand } from "../../src/tree/quest-progress.js";
import { openPage, screenshot } from "../support/browser.js";
import { replaceIn, sampleGame, startVite, walkUntil } from "../support/game.js";
import { soon, toolFor } from "../support/live.js";
import { testWith } from "../support/tools.js";

const ARRIVAL = "content/quests/harbour/arrival.zephyr";
const NEW_QUEST = "content/quests/harbour/stroll.zephyr";
const HERO = "content/scripts/hero.zephyr";

const stroll = (actions) => ({ [NEW_QUEST]: `Quest Stroll { State Start { OnEnter() { ${actions} Finish() } } }` });

async function playing() {
  const project = sampleGame();
  const page = await openPage((await startVite(project)).url);
  await soon(() => page.textContent("#journal")).toBe("Speak to the keeper");
  await page.evaluate("window.isSamePage = true");
  const tool = await toolFor(project);
  return {
    project,
    page,
    tool,
    isInScene: async () => (await page.getAttribute("body", "class")) === "scene",
    hero: async () => (await tool.value("Progress:current")).bodies.hero,
    statusOf: async (name) => (await tool.value("World/Story:quests"))[name]?.status,
  };
}

testWith(["browser"], "a scene that an edit, a restart or an error ends gives the controls back", async () => {
  const { project, page, tool, isInScene, hero, statusOf } = await playing();
  const startScene = async () => {
    await tool.apply([
      { op: "call", id: "Quest/Arrival:Arrival", path: ["events", "OnSpoken"], value: { name: "Keeper" } },
    ]);
    await soon(isInScene).toBe(true);
  };
  const isPlayable = async () => [
    await isInScene(),
    await page.textContent("#speech"),
    await page.textContent("#journal"),
  ];

  await startScene();
  await soon(() => page.textContent("#speech")).toContain("The harbour lamp is out");
  project.write({ [ARRIVAL]: project.read(ARRIVAL).replaceAll("Tale", "Story") });
  await soon(isPlayable).toEqual([false, "", "Speak to the keeper"]);
  const { x } = await hero();
  await page.keyboard.down("KeyD");
  await soon(async () => (await hero()).x).toBeGreaterThan(x);
  await page.keyboard.up("KeyD");

  await startScene();
  expect(await tool.apply([restartQuestCommand("Arrival")])).toEqual({ ok: true });
  await soon(isPlayable).toEqual([false, "", "Speak to the keeper"]);

  // A new quest finishes while it is still empty, and runs what is written later once it is restarted.
  project.write(stroll(""));
  await soon(() => statusOf("Stroll")).toBe("finished");
  const walk =
    'while (Sees(Find("hero")) && !Near(parentEntity.position, Vec2(5, 5), .1)) { Walk(Vec2(5, 5), 20) Wait(0) }';
  project.write(stroll(`HideUi() ${walk} Say("Here.") Print(1 / 0) ShowUi()`));
  await soon(async () => {
    if ((await statusOf("Stroll")) === "finished") await tool.apply([restartQuestCommand("Stroll")]);
    return page.textContent("#speech");
  }).toBe("Here.");
  expect(await hero()).toMatchObject({ x: expect.closeTo(5, 0), y: expect.closeTo(5, 0) });
  await walkUntil(page, ["KeyE"], "#errors", "stroll.zephyr:1: this divides by zero");
  expect(await isInScene()).toBe(false);

  // The error stays in sight during another quest's scene.
  await startScene();
  // The HUD replaces its items as it draws, so an item is found and measured in one step.
  const opacities = (selector) =>
    page.evaluate((own) => {
      const item = document.querySelector(own);
      return [item, item.parentElement].map((each) => getComputedStyle(each).opacity);
    }, selector);
  await soon(() => opacities("#journal")).toEqual(["0", "1"]);
  expect(await opacities("#errors li")).toEqual(["1", "1"]);
  await screenshot(page, "game-quest-error");
  expect([await page.evaluate("window.isSamePage"), page.errors]).toEqual([true, []]);
});

testWith(["browser"], "the game goes on without its hero's script, and through reworded comments", async () => {
  const { project, page, tool, hero, statusOf } = await playing();
  const prey = async () => (await tool.value("Entity/enemies/lurker:crab-1")).variables.prey;
  replaceIn(project, "content/scripts/game.zephyr", "/// Move the camera back.", "/// Pan back\n/// to the */ room.");
  replaceIn(project, ARRIVAL, "/// Speak to the keeper", "/// Find the keeper");
  await soon(() => page.textContent("#journal")).toBe("Find the keeper");
  await soon(() => project.read("build/content.ts")).toContain("Pan back");

  const [script, body] = [project.read(HERO), await hero()];
  project.remove(HERO);
  await soon(() => page.textContent("#errors")).toContain("There is no hero");
  expect(await prey()).toBe(null);
  project.write({ [HERO]: script });
  await soon(() => page.textContent("#errors")).toBe("");
  expect([await hero(), await prey()]).toEqual([body, "hero"]);

  project.write(stroll('Destroy(Find("hero"))'));
  await soon(() => statusOf("Stroll")).toBe("finished");
  await soon(prey).toBe("hero");
  expect([await page.evaluate("window.isSamePage"), page.errors]).toEqual([true, []]);

  // A change to the types themselves still reloads the page.
  replaceIn(project, "content/scripts/game.zephyr", "Event OnTalk()", "Event OnTalk()\nEvent OnWave()");
  await soon(() => page.evaluate("window.isSamePage").catch(String)).toBe(undefined);
});
