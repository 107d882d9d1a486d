// Tests that a quest which finished before it was written can be played again in the connected game.
import { expect } from "vitest";
import { openPage } from "../../support/browser.js";
import { sampleGame, startVite } from "../../support/game.js";
import { soon } from "../../support/live.js";
import { openStudio } from "../../support/studio.js";
import { testWith } from "../../support/tools.js";

testWith(["browser"], "a new quest is written, and restarted from its page and from its panel", async () => {
  const project = sampleGame();
  const vite = await startVite(project);
  const { page, field, click, submit } = await openStudio(project, "#/quests", {
    url: /studio is at (\S+)/.exec(vite.printed)[1],
  });
  const game = await openPage(vite.url);
  await soon(() => game.textContent("#journal")).toBe("Speak to the keeper");
  const progress = () => page.textContent(".progress");
  await click("New quest");
  await field("Name").fill("Greeting");
  await submit();
  await soon(progress).toContain("finished");
  await click("Open");
  await click("Add an action to OnEnter");
  await field("What").selectOption("Say");
  await field("text").fill("Welcome ashore.");
  await submit();

  // The game may get the new build only after a restart, so the restart is repeated until the speech is shown.
  await soon(async () => {
    await click("Restart");
    return game.textContent("#speech");
  }).toContain("Welcome ashore.");
  await soon(async () => {
    await game.keyboard.press("KeyE");
    return progress();
  }).toContain("finished");
  await page.getByRole("link", { name: "All quests" }).click();
  await page.locator(".quest-panel .progress.finished").waitFor();
  await click("Restart");
  await soon(progress).toContain("active, Start");
  expect([page.errors, game.errors]).toEqual([[], []]);
});
