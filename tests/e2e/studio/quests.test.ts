// Tests that the quest editor writes only what the designer meant, and shows why it refuses.
import { renameSync } from "node:fs";
import { expect } from "vitest";
import { screenshot } from "../../support/browser.js";
import { soon } from "../../support/live.js";
import { sample } from "../../support/project.js";
import { changedLines, openStudio } from "../../support/studio.js";
import { testWith } from "../../support/tools.js";

const ARRIVAL = "content/quests/harbour/arrival.zephyr";

/** Saves by a rename. If the studio read the file half written, the quest would vanish, and the chosen state with it. */
function replaceIn(project, file, old, text) {
  expect(project.read(file)).toContain(old);
  project.write({ "saving.tmp": project.read(file).replace(old, text) });
  renameSync(project.path("saving.tmp"), project.path(file));
}

/** Double-clicks so slowly that the page is redrawn between the two clicks, which `redrawn` waits for. */
async function slowDoubleClick(page, target, redrawn) {
  await target.click();
  await redrawn();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
}

testWith(["browser"], "forms, handlers, states and conditions are edited as they were meant", async () => {
  const project = sample();
  const before = project.snapshot("content");
  const { page, field, button, go, click, submit, settled } = await openStudio(project, "#/quest/Arrival");
  const changes = () => changedLines(before, project.snapshot("content"));
  const refusal = async (text) => {
    await page.locator("dialog [type=submit]").click();
    await soon(() => page.locator("dialog [role=alert]").allTextContents()).toEqual([expect.stringContaining(text)]);
  };
  const choose = async (what, label) => {
    await field("What").selectOption(what);
    await field(label).waitFor();
  };
  await click("Tale");
  await click("Add an action to OnEnter");
  await choose("Give", "item");
  await refusal("item is empty");
  await choose("Wait", "seconds");
  await field("seconds").fill("-3");
  await refusal("seconds must be 0 or more");
  await choose("WaitUntil Finished", "quest");
  await refusal("these quests wait for each other: Arrival -> ");
  await choose("Wait", "seconds");
  replaceIn(project, ARRIVAL, "PanBack()", "PanBack() Wait(7)");
  await soon(() => page.textContent("main")).toContain("Wait 7 seconds");
  await refusal("has just been changed");
  await click("Cancel");
  replaceIn(project, ARRIVAL, " Wait(7)", "");
  await soon(() => page.textContent("main")).not.toContain("Wait 7 seconds");
  expect(changes()).toEqual({});

  for (const [opener, words] of [
    ["Rename", "play it again from the start"],
    ["Rename the state", "starts over in the first state, Ashore"],
  ]) {
    await click(opener);
    expect(await page.textContent("dialog")).toContain(words);
    await click("Cancel");
  }

  await field("Handle another moment").selectOption("OnTalk");
  await click("Add an action to OnTalk");
  await choose("Wait", "seconds");
  await submit();
  await click("Remove Wait");
  await settled();
  expect(changes()).toEqual({});
  replaceIn(project, ARRIVAL, "  State Tale {", "  Function OnTalk() { }\n  State Tale { Function OnTalk() { }");
  await soon(() => field("OnTalk").textContent()).toContain("runs instead of the OnTalk of “Any state”");
  await click("Remove the handler OnTalk");
  await soon(() => field("OnTalk").count()).toBe(0);
  await click("Start here");
  expect(project.read(ARRIVAL).match(/State \w+|OnTalk/g)).toEqual(["State Tale", "State Ashore", "OnTalk"]);

  project.write({ "content/quests/spare.zephyr": "Quest Spare { State A { } State B { } State C { } }" });
  await go("#/quest/Spare");
  await button("B").waitFor();
  await slowDoubleClick(page, button("Remove the state"), () =>
    page.getByRole("heading", { name: "B", exact: true }).waitFor(),
  );
  await settled();
  expect(project.read("content/quests/spare.zephyr")).toBe("Quest Spare { State B { } State C { } }");
  await go("#/quests/LightTheLamp");
  const condition = button("Remove Finished(FaceTheWarden)");
  await slowDoubleClick(page, condition, () => condition.waitFor({ state: "detached" }));
  await settled();
  expect(project.read("content/quests/harbour/light-the-lamp.zephyr")).toContain("When Finished(ClearThePier)\n");
  expect(page.errors).toEqual([]);
});

testWith(["browser"], "in a narrow window, links are dropped on a box and every diagnostic is shown", async () => {
  const project = sample();
  const side = `Quest Side {
  When IsIn(Level("market")) || Finished(Arrival)
  State A {
    Number count = 0
    OnEnter() { WaitUntil(Finished(FindTheKey)) Finish() }
  }
}
`;
  const file = "content/quests/side.zephyr";
  project.write({ [file]: side });
  const { page, button, go, click, settled } = await openStudio(project, "#/quests/FindTheKey");
  await page.setViewportSize({ width: 720, height: 760 });
  const overflow = () =>
    page.evaluate(
      () =>
        [...document.querySelectorAll("main, aside, .quest-panel")].filter(
          (each) => each.scrollWidth > each.clientWidth,
        ).length,
    );
  await click("Remove");
  await soon(() => page.textContent(".note")).toContain(`FindTheKey is needed by Side (${file}:5)`);
  await page.locator(".note button").click();
  await screenshot(page, "quests-narrow");
  const box = page.locator('[data-quest="Side"]');
  const narrow = await box.boundingBox();
  await click("Close the side panel");
  await soon(async () => (await box.boundingBox()).width).toBeGreaterThan(narrow.width);
  expect([await button("Rename").count(), (await page.locator("main").boundingBox()).width > 680]).toEqual([0, true]);

  await page.locator('.react-flow__node:has([data-quest="OpenTheSluice"]) .source').hover();
  await page.mouse.down();
  const { x, y, width, height } = await box.boundingBox();
  await page.mouse.move(x + width - 4, y + height - 4, { steps: 5 });
  await page.mouse.up();
  await soon(() => project.read(file)).toContain("Finished(Arrival)) && Finished(OpenTheSluice)");
  await settled();
  await click("Unlink OpenTheSluice and Side");
  expect(project.read(file)).toBe(side);
  await click("Open the side panel");

  for (const [text, message] of [
    [side.replace("count = 0", "count = nothing"), '"nothing"'],
    [side.replace("Finish() }", "Finish( }"), "expected"],
    [`<<<<<<< ours\n${side}=======\n>>>>>>> theirs\n`, "conflict"],
  ]) {
    project.write({ [file]: text });
    await go("#/problems");
    await page.locator("main .problems a", { hasText: message }).first().click();
    await page.locator("main :is(.crumbs, .title)").first().waitFor();
    await soon(() => page.locator("main .problems").allTextContents()).toContainEqual(expect.stringContaining(message));
  }
  project.write({ [file]: `${side}Function Broken() { Print( }\n` });
  await go("#/quest/Side");
  await soon(() => page.textContent("main")).toMatch(/read-only here.*expected/);
  await go("#/quest/ClearThePier");
  await button("Report").click();
  expect([await overflow(), page.errors]).toEqual([0, []]);
});
