// Edits quests in the studio as a designer would, and plays them in the sample game.
import { expect } from "vitest";
import { openPage, screenshot } from "../support/browser.js";
import { replaceIn, sampleGame, startVite, walkUntil } from "../support/game.js";
import { soon, toolFor } from "../support/live.js";
import { sample } from "../support/project.js";
import { changedLines, openStudio } from "../support/studio.js";
import { testWith } from "../support/tools.js";

testWith(
  ["browser"],
  "a quest is inserted, gets a scene, is found to hide the interface, is mended, played and undone",
  async () => {
    const project = sampleGame();
    replaceIn(project, "content/levels/landing.json", '"start": { "x": 3, "y": 5 }', '"start": { "x": 7, "y": 4 }');
    const before = project.snapshot("content");
    const vite = await startVite(project);
    const { page, field, button, click, submit, undoAll } = await openStudio(project, "#/quests", {
      url: /studio is at (\S+)/.exec(vite.printed)[1],
    });
    const add = async (what, values = {}) => {
      await click("Add an action to OnEnter");
      await field("What").selectOption(what);
      for (const [label, text] of Object.entries(values)) await field(label).fill(text);
      await submit();
    };
    await click("Insert a quest between Arrival and FindTheKey");
    await field("Name").fill("SpotTheCrab");
    await submit();
    await click("Open");
    await add("HideUi");
    await add("PanTo", { "position[0]": "16", "position[1]": "7" });
    await add("Say", { text: 'That crab has "my" key.' });
    await add("PanBack");
    await soon(() => page.locator(".actions .fault").allTextContents()).toEqual([
      expect.stringContaining("HideUi needs a later ShowUi"),
    ]);
    await page.getByRole("link", { name: "All quests" }).click();
    await soon(() => page.locator("[data-quest].error").allTextContents()).toEqual([
      expect.stringContaining("SpotTheCrab"),
    ]);
    await click("Open");
    await add("ShowUi");
    await soon(() => page.locator(".fault").count()).toBe(0);
    expect(project.snapshot("content")).toEqual({
      ...before,
      "quests/harbour/find-the-key.zephyr": before["quests/harbour/find-the-key.zephyr"].replace(
        "(Arrival)",
        "(SpotTheCrab)",
      ),
      "quests/harbour/spot-the-crab.zephyr": `Quest SpotTheCrab {
  When Finished(Arrival)

  State Start {
    OnEnter() {
      HideUi()
      PanTo(Vec2(16, 7))
      Say("That crab has \\"my\\" key.")
      PanBack()
      ShowUi()
      Finish()
    }
  }
}
`,
    });

    await page.getByRole("link", { name: "All quests" }).click();
    const game = await openPage(vite.url);
    await soon(() => game.textContent("#journal")).toBe("Speak to the keeper");
    for (const words of ["No boat has come in", "The harbour lamp is out", 'That crab has "my" key.'])
      await walkUntil(game, ["KeyE"], "#speech", words);
    expect(await game.getAttribute("body", "class")).toBe("scene");
    await soon(() => page.textContent('[data-quest="SpotTheCrab"]')).toContain("playing Start");
    await screenshot(page, "studio-quests");
    await screenshot(game, "game-scene");
    await walkUntil(game, ["KeyE"], "#journal", "Take the cellar key");
    expect([await game.getAttribute("body", "class"), game.errors]).toEqual(["", []]);
    await game.close();

    await undoAll();
    expect([project.snapshot("content"), page.errors, await button("Redo").isEnabled()]).toEqual([before, [], true]);
  },
);

testWith(["browser"], "the graph and the states are edited, and a programmer's code is only shown", async () => {
  const project = sample();
  const before = project.snapshot("content");
  const { page, field, go, click, submit, settled } = await openStudio(project, "#/quests/ClearThePier");
  const dragLink = async (from, to) => {
    const handle = (name, kind) => page.locator(`.react-flow__node:has([data-quest="${name}"]) .${kind}`);
    // The diagram fits itself to the window after a change, which moves the handles.
    await page.waitForTimeout(500);
    await handle(from, "source").dragTo(handle(to, "box"), { force: true, steps: 5 });
  };
  const name = async (opener, label, text) => {
    await click(opener);
    await field(label).fill(text);
    await submit();
  };
  await dragLink("LightTheLamp", "Arrival");
  await soon(() => page.locator(".note").allTextContents()).toEqual([
    expect.stringContaining("these quests wait for each other"),
  ]);
  await dragLink("FindTheKey", "ClearThePier");
  await click("Unlink Arrival and ClearThePier");
  await name("Rename", "Name", "HelpTheCook");
  await name("Move", "Sector", "market");
  await click("Switch off");
  await soon(() => page.locator("[data-quest].warning").allTextContents()).toEqual([
    expect.stringContaining("LightTheLamp"),
  ]);
  await click("Remove");
  await soon(() => page.textContent(".note")).toContain("holds a programmer's code");

  await click("Open");
  const code = page.locator(".actions > li", { hasText: 'Find("crab-2")' });
  expect([await code.textContent(), await code.getByRole("button").count()]).toEqual([
    expect.stringContaining("The ids are those in"),
    0,
  ]);
  await page.getByLabel("Hide programmers' code").check();
  expect(await page.textContent("main .actions")).toMatch(/^Go to Report.*1 piece of code hidden/);
  await page.getByLabel("As code").check();
  expect(await page.textContent("main .actions")).toMatch(/^ChangeState\(Report\)/);
  await click("Report");
  await name("Rename the state", "Name", "Boast");
  await click("Change Give");
  await field("count").fill("3");
  await submit();
  await click("Move Give up");
  await click('Switch if (name == "Cook") off');
  await settled();
  const { "quests/harbour/clear-the-pier.zephyr": old, ...rest } = before;
  const moved = { ...rest, "quests/market/help-the-cook.zephyr": old };
  expect(changedLines(moved, project.snapshot("content"))).toEqual({
    "quests/harbour/light-the-lamp.zephyr": [
      "-  When Finished(FaceTheWarden) && Finished(ClearThePier)",
      "+  When Finished(FaceTheWarden) && Finished(HelpTheCook)",
    ],
    "quests/market/help-the-cook.zephyr": [
      ...["-Quest ClearThePier {", "-  When Finished(Arrival)", "-      ChangeState(Report)", "-  State Report {"],
      ...['-      if (name == "Cook") {', '-        Give(item: Item("eel_broth"), count: 2)'],
      ...["+Off Quest HelpTheCook {", "+  When Finished(FindTheKey)", "+      ChangeState(Boast)", "+  State Boast {"],
      ...['+      Off if (name == "Cook") {', '+        Give(item: Item("eel_broth"), count: 3)'],
    ],
  });

  await go("#/asset/Script:lamp");
  await name("Add a state", "Name", "Out");
  expect(project.read("content/scripts/lamp.zephyr")).toBe(`${before["scripts/lamp.zephyr"]}\nState Out { }\n`);
  replaceIn(project, "content/scripts/lamp.zephyr", "Wait(.12)", "Wait(.12");
  await soon(() => page.textContent("main")).toContain("read-only here");
  expect([await page.getByText("Add an action").count(), page.errors]).toEqual([0, []]);
});

testWith(["browser"], "the sample's story can be played to its end", async () => {
  const project = sampleGame();
  replaceIn(project, "content/settings.ini", "health = 30", "health = 3000");
  const game = await openPage((await startVite(project)).url);
  await soon(() => game.textContent("#journal")).toBe("Speak to the keeper");
  const tool = await toolFor(project);
  const call = (method, value) => tool.apply([{ op: "call", id: "Progress:current", path: [method], value }]);
  const set = (id, name, value) => tool.apply([{ op: "set", id: `Entity/${id}`, path: ["properties", name], value }]);
  const goTo = async (level, x, y) => (await call("travel", { level })) && set("hero:hero", "position", { x, y });
  const talkUntil = (selector, text) =>
    soon(() => game.keyboard.press("KeyE").then(() => game.textContent(selector))).toContain(text);
  await goTo("landing", 7, 4);
  await talkUntil("#journal", "Take the cellar key");
  await goTo("market", 15, 4);
  for (const crab of ["crab-2", "crab-3"]) await set(`enemies/lurker:${crab}`, "health", 0);
  await talkUntil("#bag", "Eel broth ×4");
  for (const item of ["cellar_key", "sluice_key", "lantern"]) await call("give", { item });
  await goTo("cistern", 18, 3);
  await talkUntil("#journal", "Bring the lantern");
  await goTo("landing", 2, 5);
  // The key is pressed only after the current speech has been read, or it could skip the last speech.
  await soon(async () => {
    const words = await game.textContent("#speech");
    if (words && !words.includes("The end.")) await game.keyboard.press("KeyE");
    await game.evaluate("new Promise((next) => requestAnimationFrame(() => requestAnimationFrame(next)))");
    return words;
  }).toContain("The end.");
  await soon(
    async () =>
      (await game.keyboard.press("KeyE")) ??
      Object.values(await tool.value("World/Story:quests")).map(({ status }) => status),
  ).toEqual(Array(6).fill("finished"));
  expect([(await tool.value("Entity/lamp:harbour-lamp")).properties.glow > 6, game.errors]).toEqual([true, []]);
});
