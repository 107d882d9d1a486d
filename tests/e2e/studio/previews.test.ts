// Tests the studio's side panel: the 2D view, the previews of files, and the list of what uses an asset.
import { expect } from "vitest";
import { replaceIn } from "../../support/game.js";
import { soon } from "../../support/live.js";
import { oneType, sample } from "../../support/project.js";
import { object, string } from "../../support/schemas.js";
import { changedLines, openStudio } from "../../support/studio.js";
import { testWith } from "../../support/tools.js";

/** Gives ways to find a marker of the 2D view on the screen, and to drag it by a number of pixels. */
function mapOf({ page, settled }) {
  const centreOf = async (label) => {
    const box = await page.getByRole("button", { name: new RegExp(`^${label} at`) }).boundingBox();
    return [box.x + box.width / 2, box.y + box.height / 2];
  };
  const drag = async (label, dx, dy, whileHeld = async () => {}) => {
    const [x, y] = await centreOf(label);
    await page.mouse.move(x, y);
    await page.mouse.down();
    await page.mouse.move(x + dx, y + dy, { steps: 2 });
    await whileHeld();
    await page.mouse.up();
    await settled();
  };
  return { centreOf, drag };
}

testWith(["browser"], "the 2D view moves the marker that was grabbed, unless the file has changed", async () => {
  const project = sample();
  const CELLAR = "content/levels/cellar.json";
  const first = project.read(CELLAR);
  const studio = await openStudio(project, "#/asset/Level:cellar");
  const { page, field, click } = studio;
  const { centreOf, drag } = mapOf(studio);
  const tile = async () => (await centreOf("cellar-exit"))[1] - (await centreOf("start"))[1];
  const step = await tile();
  await drag("start", -step, 0);
  const moved = first.replace('"start": { "x": 18', '"start": { "x": 17');
  await soon(() => project.read(CELLAR)).toBe(moved);

  const twin = '{ "id": "twin", "enemy": "eel", "at": { "x": 13, "y": 8 } },\n    ';
  const withTwin = moved.replace('{ "id": "eel-1"', `${twin}$&`);
  await drag("eel-1", step * 2, 0, async () => {
    project.write({ [CELLAR]: withTwin });
    await centreOf("twin");
  });
  await soon(() => page.textContent(".map [role=alert]")).toContain("eel-1 was not moved");
  await drag("eel-2", step * 2, 0, () => page.keyboard.press("Escape"));
  expect(project.read(CELLAR)).toBe(withTwin);

  await click("Close the side panel");
  await field("start.x").focus();
  expect(await page.locator(".map").count()).toBe(0);
  for (const key of ["F8", "+", "+"]) await page.keyboard.press(key);
  expect((await tile()) / step).toBeCloseTo(2.25, 1);
  for (const key of ["ArrowRight", "ArrowLeft", "ArrowLeft", "0", "F8"]) await page.keyboard.press(key);
  await soon(() => project.read(CELLAR)).toBe(withTwin.replace('"start": { "x": 17', '"start": { "x": 16'));
  expect([await page.evaluate("document.activeElement.ariaLabel"), page.errors]).toEqual(["start.x", []]);
});

testWith(["browser"], "a click moves no marker, and a sideways drag changes only x", async () => {
  const number = { type: "number" };
  const spot = object({ name: string, x: number, y: number });
  const spots = [
    { name: "near", x: 12.75, y: 33.125 },
    { name: "far", x: 1000, y: 800 },
  ];
  const project = oneType(object({ spots: { type: "array", items: spot } }), { "a.json": { spots } });
  const studio = await openStudio(project, "#/asset/T:a");
  const { page, settled } = studio;
  const { centreOf, drag } = mapOf(studio);
  const near = () => JSON.parse(project.read("t/a.json")).spots[0];
  await drag("near", 1, 1);
  for (const key of ["ArrowDown", "ArrowUp"]) await page.keyboard.press(key);
  await settled();
  expect(near()).toEqual(spots[0]);
  await drag("near", 60, 3);
  await soon(() => near().x).toBeGreaterThan(100);
  expect([near().x % 10, near().y]).toEqual([0, 33.125]);

  const before = near().x;
  await page.mouse.move(...(await centreOf("near")));
  await page.mouse.wheel(0, -1500);
  await soon(async () => (await centreOf("far"))[0]).toBeGreaterThan(5000);
  await drag("near", 20, 0);
  await soon(() => near().x - before).toSatisfy((distance) => distance > 0 && distance < 5);
});

testWith(["browser"], "previews and pickers say when there is more, and a template's links count", async () => {
  const svg = '<svg xmlns="http://www.w3.org/2000/svg" width="70" height="9"/>';
  const file = { ...string, "x-file": "art" };
  const names = Array.from({ length: 120 }, (_, i) => `${i}.svg`);
  const fields = { icon: file, cry: file, frames: { type: "array", items: file }, friend: { ...string, "x-ref": "T" } };
  const project = oneType(object(fields), {
    "a.json": { frames: names.slice(0, 14), icon: "0.svg" },
    "b.json": { cry: "b.wav" },
    "base.json": { $abstract: true, icon: "119.svg", friend: "b" },
  });
  project.write({ ...Object.fromEntries(names.map((name) => [`art/${name}`, svg])), "art/b.wav": "0123456789" });
  const { page, field, go, click, server } = await openStudio(project, "#/asset/T:a");
  await soon(() => page.locator(".media img").count()).toBe(12);
  await click("Show more of the 15 files");
  await soon(() => page.locator(".media img").count()).toBe(15);
  await field("icon").click();
  await soon(() => page.getByRole("listbox").textContent()).toContain("These are the first 100");
  await field("icon").fill("11");
  await soon(() => page.getByRole("listbox").textContent()).not.toContain("These are the first");
  await field("icon").fill("0.svg");

  await go("#/asset/T:base");
  await soon(() => page.locator('.media img[alt="119.svg"]').evaluate((image) => image.naturalWidth)).toBe(70);
  const get = (query, headers = {}) => fetch(`${server.url}file?folder=art&${query}`, { headers });
  expect((await get("id=T:base&name=118.svg")).status).toBe(404);
  const answers = ["bytes=2-4", "bytes=-2", "bytes=10-", "lines=1-2"].map(async (Range) => {
    const response = await get("name=b.wav", { Range });
    return [response.status, response.headers.get("Content-Range"), await response.text()];
  });
  expect(await Promise.all(answers)).toEqual([
    [206, "bytes 2-4/10", "234"],
    [206, "bytes 8-9/10", "89"],
    [416, "bytes */10", ""],
    [200, null, "0123456789"],
  ]);

  await go("#/asset/T:b");
  await click("Links");
  const usedBy = () => page.getByRole("region", { name: "Used by" }).textContent();
  await soon(usedBy).toBe("Used by 1T:base ");
  project.write({ "t/base.json": '{ "$abstract": true, "friend": "b", ' });
  await soon(usedBy).toBe("Used by unknownt/base.json has an error, and may use this");
  expect(page.errors).toEqual([]);
});

testWith(["browser"], "each problem leads to a page that shows its message", async () => {
  const project = sample();
  const before = project.snapshot("content");
  const { page, go } = await openStudio(project, "#/asset/Level:market");
  await soon(() => page.textContent("h1")).toBe("market");
  replaceIn(project, "content/levels/market.json", '"darkness":', '"darkness"');
  await soon(() => page.textContent("main")).toContain("market.json:");
  replaceIn(project, "content/enemies/mother_eel.ini", "$extends = eel", "$extends = ell");
  replaceIn(project, "content/enemies/warden.ini", "health =", "helth = 3\nhealth =");
  replaceIn(project, "content/abilities/chill.xml", "<slow ", "<glow/><slow ");
  replaceIn(project, "content/items/weapons.xml", "<price", "<prise>2</prise><price");
  replaceIn(project, "content/scripts/lamp.zephyr", "{", "{ = ");
  const files = Object.keys(changedLines(before, project.snapshot("content")));
  const problems = page.locator(".problems a");
  await go("#/problems");
  for (const file of files) await problems.filter({ hasText: file }).first().waitFor();
  const links = await problems.evaluateAll((all) => all.map((a) => [a.hash, a.children[1].firstChild.textContent]));
  for (const [hash, message] of links) {
    await go(hash);
    await soon(() => page.textContent(".columns main")).toContain(message);
  }
  expect([files.length, page.errors]).toEqual([6, []]);
});
