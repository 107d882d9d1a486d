// Drives the studio in Chromium, and checks the bytes that it leaves on disk.
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { createWorld } from "../../../src/runtime/vm/index.js";
import { screenshot } from "../../support/browser.js";
import { replaceIn } from "../../support/game.js";
import { linked, soon } from "../../support/live.js";
import { oneType, PACKAGE, sample, TestProject } from "../../support/project.js";
import { integer, object, string } from "../../support/schemas.js";
import { changedLines, openStudio } from "../../support/studio.js";
import { TOOLS, testWith } from "../../support/tools.js";

/**
 * Tracks what the content should be. `expectText` notes one replacement, and its `done` waits until every file matches.
 */
function trackContent(project) {
  const first = project.snapshot("content");
  const wanted = { ...first };
  const expectText = (file, old, text) => {
    expect(wanted[file]).toContain(old);
    wanted[file] = wanted[file].replace(old, text);
    return { done: () => soon(() => project.snapshot("content")).toEqual(wanted) };
  };
  return { first, wanted, expectText };
}

testWith(
  ["browser"],
  "INI, XML and JSON are edited, together, renamed and dragged, and undo restores every byte",
  async () => {
    const project = sample();
    project.write({ "content/enemies/crab.ini": project.read("content/enemies/crab.ini").replaceAll("\n", "\r\n") });
    const { first, wanted, expectText } = trackContent(project);
    const { page, field, row, go, enter, click, submit, undoAll } = await openStudio(project, "#/asset/Enemy:crab");

    await enter("variables.fleesAt", "3");
    await expectText("enemies/crab.ini", "fleesAt = 0   ;", "fleesAt = 3   ;").done();
    await soon(() => page.textContent("mark")).toBe("3");
    expect(await row("/variables/bite").textContent()).toContain("from eel");
    await click("Revert health");
    await expectText("enemies/crab.ini", "health = 10\r\n", "").done();
    expect([await field("health").inputValue(), await row("/health").getAttribute("class")]).toEqual([
      "6",
      expect.stringContaining("inherited"),
    ]);
    await field("Slider of health").press("ArrowRight");
    await expectText("enemies/crab.ini", "#e2694f\r\n", "#e2694f\r\nhealth = 7\r\n").done();

    await enter("drops[1]", "icicle");
    await expectText("festival/crab.ini", "boathook", "icicle").done();

    await go("#/asset/Ability:chill");
    await field("effects[0].element").selectOption("fire");
    await expectText("abilities/chill.xml", '"frost"', '"fire"').done();
    await field("sound").click();
    await page.getByRole("option", { name: "gulp" }).click();
    await expectText("abilities/chill.xml", '"swing"', '"gulp"').done();
    await click("Move effects[1] up");
    await expectText(
      "abilities/chill.xml",
      '<hurt amount="3" element="fire"/>\n  <slow by="40%" lasts="2"/>',
      '<slow by="40%" lasts="2"/>\n  <hurt amount="3" element="fire"/>',
    ).done();
    await field("Kind of effects[0]").selectOption("heal");
    await page.locator("dialog").getByLabel("amount", { exact: true }).fill("8");
    await submit();
    await expectText("abilities/chill.xml", '<slow by="40%" lasts="2"/>', '<heal amount="8"/>').done();
    await click("Go to gulp");
    await enter("notes[0][0]", "440");
    await expectText("sounds/cues.json", "[[220, ", "[[440, ").done();

    await go("#/asset/Item:icicle");
    await soon(() => page.textContent("h1")).toBe("icicle");
    await page.getByRole("treeitem", { name: "lamplighter" }).click({ modifiers: ["Control"] });
    await soon(() => field("price").getAttribute("placeholder")).toBe("mixed");
    await enter("price", "50");
    expectText("items/weapons.xml", '<price op="mul">3.5</price>', "<price>50</price>");
    await expectText("items/weapons.xml", '<price op="add">25</price>', "<price>50</price>").done();

    await go("#/asset/Level:landing");
    const at = (name) => page.getByRole("button", { name }).locator("circle");
    await at("crab-1 at").dragTo(at("landing-lamp at"), { force: true });
    await expectText("levels/landing.json", '"x": 16, "y": 7', '"x": 13, "y": 3').done();
    await page.keyboard.press("ArrowDown");
    await expectText(
      "levels/landing.json",
      '"crab", "at": { "x": 13, "y": 3',
      '"crab", "at": { "x": 13, "y": 4',
    ).done();
    await screenshot(page, "studio-level");

    await page.keyboard.press("/");
    await page.keyboard.type("ward");
    await soon(() => page.getByRole("treeitem").allTextContents()).toEqual([
      "Enemy1",
      "warden",
      "Script1",
      "deep/face-the-warden",
    ]);
    for (const key of ["Enter", "F2"]) await page.keyboard.press(key, { delay: 300 });
    await field("Key").fill("jailer");
    await submit();
    Object.assign(wanted, { "enemies/jailer.ini": wanted["enemies/warden.ini"] });
    delete wanted["enemies/warden.ini"];
    await expectText("levels/cistern.json", '"enemy": "warden"', '"enemy": "jailer"').done();
    await soon(() => page.url()).toMatch(/#\/asset\/Enemy:jailer$/);
    await click("Links");
    await soon(() => page.getByRole("region", { name: "Used by" }).textContent()).toContain("Level:cistern");

    await undoAll();
    expect(project.snapshot("content")).toEqual(first);
    await page.keyboard.press("Control+y");
    await soon(() => project.read("content/enemies/crab.ini")).toContain("fleesAt = 3");
    expect(page.errors).toEqual([]);
  },
);

testWith(["browser"], "assets and items are made and removed, and what is refused writes nothing", async () => {
  const project = sample();
  const before = project.snapshot("content");
  const { page, field, row, go, enter, click, submit } = await openStudio(project, "#/asset/Enemy:eel");
  for (const [label, text, reason] of [
    ["health", "1,5", "write a point"],
    ["health", "0", '"health" must be at least 1'],
    ["script", "enemies/lurkr", 'did you mean "enemies/lurker"?'],
  ]) {
    await enter(label, text);
    expect([await row(`/${label}`).getByRole("alert").textContent(), await field(label).inputValue()]).toEqual([
      expect.stringContaining(reason),
      text,
    ]);
    await page.keyboard.press("Escape");
  }
  await click("Delete");
  await page.locator("dialog [type=submit]").click();
  await soon(() => page.textContent("dialog")).toContain("Enemy:eel is used by");
  await page.keyboard.press("Escape");
  expect(project.snapshot("content")).toEqual(before);

  await click("New asset");
  await field("Key").fill("elver");
  await field("Extends").fill("eel");
  await submit();
  await click("Add to variables");
  await field("Name").click();
  await page.getByRole("option", { name: "sight" }).click();
  await soon(() => page.locator("dialog").getByLabel("value").inputValue()).toBe("0");
  await page.locator("dialog").getByLabel("value").fill("9");
  await submit();
  await click("Add to drops");
  await page.locator("dialog").getByLabel("value").fill("icicle");
  await submit();
  await click("Duplicate");
  await submit();
  await go("#/asset/Enemy:elver");
  await soon(() => page.textContent("h1")).toBe("elver");
  await click("Delete");
  await submit();
  expect(changedLines(before, project.snapshot("content"))).toEqual({
    "enemies/elver_copy.ini": ["+$extends = eel", "+drops = eel_broth, icicle", "+[variables]", "+sight = 9"],
  });
  expect(page.errors).toEqual([]);
});

testWith(
  ["browser"],
  "a text editor's save shows at once and is never overwritten, and a problem leads to its field",
  async () => {
    const project = sample();
    const { page, field, row, click, settled } = await openStudio(project, "#/asset/Enemy:eel");
    const EEL = "content/enemies/eel.ini";
    await field("health").fill("7");
    replaceIn(project, EEL, "Cellar eel", '"<img src=x onerror=alert(1)>"');
    replaceIn(project, EEL, "health = 6", "health = 8");
    await soon(() => row("/health").textContent()).toContain("the file changed this to 8");
    await page.keyboard.press("Enter");
    await settled();
    await screenshot(page, "studio-conflict");
    expect([await field("name").inputValue(), await page.locator("img").count()]).toEqual([
      "<img src=x onerror=alert(1)>",
      0,
    ]);
    expect(project.read(EEL)).toContain("health = 8");
    await click("Use mine");
    expect(project.read(EEL)).toMatch(/onerror.*health = 7/s);
    replaceIn(project, EEL, "bite = 2", "bite = 3");
    await click("Undo");
    expect([await page.textContent(".note"), project.read(EEL)]).toEqual([
      expect.stringContaining("has changed since"),
      expect.stringContaining("bite = 3"),
    ]);

    replaceIn(project, "content/levels/cellar.json", '"enemy": "mother_eel"', '"enemy": "mother"');
    await page.getByRole("link", { name: "Problems 1" }).click();
    await page.getByRole("link", { name: 'no Enemy is called "mother"' }).click();
    await soon(() => page.evaluate("document.activeElement.ariaLabel")).toBe("enemies[2].enemy");
    expect(await row("/enemies/2/enemy").textContent()).toContain('no Enemy is called "mother"');

    const settings = project.read("bake.json");
    project.write({ "bake.json": "{" });
    await soon(() => page.locator(".banner").allTextContents()).toEqual([
      expect.stringContaining("Nothing can be built"),
    ]);
    project.write({ "bake.json": settings });
    await soon(() => page.locator(".banner").count()).toBe(0);
    await field("enemies[2].enemy").fill("eel");
    await page.keyboard.press("Enter");
    await soon(() => page.locator(".top .count").count()).toBe(0);
    expect(page.errors).toEqual([]);
  },
);

testWith(["browser"], "the table sorts, filters, edits, copies and pastes, and holds only visible rows", async () => {
  const records = Object.fromEntries(
    Array.from({ length: 3000 }, (_, i) => [`u${i}`, { hp: (i * 7) % 3000, note: "n" }]),
  );
  records.u1.note = "=1+1";
  const project = oneType(object({ hp: { ...integer, minimum: 0 }, note: string }), {}, { records: "/*" });
  const lines = Object.entries(records).map(([key, { hp, note }]) => `[${key}]\nhp = ${hp}\nnote = ${note}\n`);
  const text = lines.join("");
  const { page, field, click, settled, clipboard, setClipboard } = await openStudio(
    project.write({ "t/all.ini": text }),
    "#/table/T",
  );
  const cell = (key, column) => page.locator(`[data-id="T:${key}"] [data-column="${column}"]`);
  const keys = () => page.getByRole("rowheader").allTextContents();
  const paste = async (cells) => {
    await setClipboard(cells);
    await page.keyboard.press("Control+v");
  };
  await cell("u0", "hp").click();
  expect((await keys()).length).toBeLessThan(40);
  await cell("u1", "note").click({ modifiers: ["Shift"] });
  await page.keyboard.press("Control+c");
  await soon(clipboard).toBe("0\tn\n7\t'=1+1");

  await cell("u2", "hp").click();
  await paste("5\tok\r\n-1\tbad\r\n");
  await soon(() => page.textContent(".status")).toContain('Nothing was changed: "hp" must be at least 0');
  await paste("5\t'=2+2\r\n21\tn\r\n");
  const pasted = text.replace("hp = 14\nnote = n", "hp = 5\nnote = =2+2");
  await soon(() => project.read("t/all.ini") === pasted).toBe(true);
  await settled();
  await page.keyboard.type("x");
  await page.keyboard.press("Enter");
  expect(await cell("u2", "hp").textContent()).toContain('"x" is not a number');
  await field("hp of T:u2").fill("9000");
  await page.keyboard.press("Enter");
  await soon(() => project.read("t/all.ini") === pasted.replace("[u2]\nhp = 5", "[u2]\nhp = 9000")).toBe(true);

  await click("hp");
  await page.getByRole("button", { name: "hp" }).click();
  await soon(async () => (await keys()).slice(0, 2)).toEqual(["u2", "u857"]);
  await field("Filter rows").fill("u1 hp < 8");
  await soon(keys).toEqual(["u1", "u1715", "u1286"]);
  await field("Filter rows").fill("hpp>1");
  await soon(() => page.textContent(".status")).toContain('did you mean "hp"?');
  expect(page.errors).toEqual([]);
});

/**
 * Starts a proxy to the server, which a test can cut. The server only needs `Host` and `Origin` to agree, so it accepts
 * the proxy's port.
 */
async function startProxyThatCanBeCut(url) {
  const sockets = new Set();
  const wire = {
    isCut: false,
    cut: () => [...sockets].map((socket) => socket.destroy()) && Object.assign(wire, { isCut: true }),
  };
  const proxy = createServer((near) => {
    if (wire.isCut) return near.destroy();
    const far = connect(Number(new URL(url).port), "127.0.0.1");
    for (const socket of [near, far]) sockets.add(socket.on("error", () => {}));
    near.pipe(far).pipe(near);
  });
  await new Promise((listening) => proxy.listen(0, "127.0.0.1", listening));
  onTestFinished(() => wire.cut() && proxy.close());
  return Object.assign(wire, { url: Object.assign(new URL(url), { port: proxy.address().port }).href });
}

testWith(
  ["browser"],
  "files are previewed and picked, a game is edited live, and a lost connection loses no edit",
  async () => {
    const svg = (size) => `<svg xmlns="http://www.w3.org/2000/svg" width="${size}" height="9"/>`;
    const file = { ...string, "x-file": "art" };
    const project = oneType(object({ hp: integer, icon: file, cry: file }), {
      "a.ini": "hp = 1\nicon = a.svg\ncry = a.wav\n",
    });
    const settings = { ...JSON.parse(project.read("bake.json")), scripts: { sources: ["*.zephyr"] } };
    project.write({
      "bake.json": settings,
      "art/a.svg": svg(70),
      "art/b.svg": svg(80),
      "art/c.svg": svg(1),
      "art/a.wav": "",
    });
    project.write({ "bell.zephyr": "Number rings\nFunction Ring(Number times) { rings += times }" });
    const first = await openStudio(project);
    await first.page.close();
    const wire = await startProxyThatCanBeCut(first.server.url);
    const { page, field, go, enter, click, submit } = await openStudio(project, "#/asset/T:a", wire);
    const width = () => page.locator(".media img").evaluate((image) => image.naturalWidth);
    await soon(width).toBe(70);
    expect(await page.locator("audio").count()).toBe(1);
    await field("icon").fill("b.s");
    await page.getByRole("option", { name: "b.svg" }).click();
    await soon(width).toBe(80);
    project.write({ "art/b.svg": svg(90) });
    await soon(width).toBe(90);
    for (const query of ["folder=art&name=c.svg", "folder=.&name=bake.json", "folder=art&name=../bake.json"])
      expect((await fetch(`${wire.url}file?${query}`)).status).toBe(404);
    await go("#/file/art/c.svg");
    await soon(() => page.textContent("main")).toBe("There is no text to show.");
    await go("#/asset/T:a");
    await field("hp").waitFor();

    wire.cut();
    await soon(() => page.textContent("#studio")).toContain("The connection to the watcher is lost");
    await field("hp").fill("2");
    await page.keyboard.press("Enter");
    await soon(() => page.textContent("#studio")).toContain("Not saved: T:a hp = 2");
    await screenshot(page, "studio-lost");
    wire.isCut = false;
    await click("Save now");
    await soon(() => project.read("t/a.ini")).toBe("hp = 2\nicon = b.svg\ncry = a.wav\n");

    const { content } = await linked(project, { folder: project.dir });
    const bell = createWorld(content).spawn("bell", { id: "tower" });
    await go("#/live");
    await page.getByRole("treeitem", { name: "tower" }).click();
    await enter("variables.rings", "4");
    await click("Call events.Ring");
    await field("times").fill("3");
    await submit();
    await soon(() => field("variables.rings").inputValue()).toBe("7");
    await screenshot(page, "studio-live");
    await click("Undo");
    expect([bell.get("rings"), project.read("t/a.ini"), page.errors]).toEqual([
      0,
      expect.stringContaining("hp = 2"),
      [],
    ]);
  },
);

testWith(
  ["browser", "corpora"],
  "minecraft-data and 0 A.D. open with no editor code, and an adapter's value is read-only",
  async () => {
    const blocks = {
      schema: "schemas/blocks_schema.json#/items",
      sources: [{ files: "data/blocks.json", records: "/*", key: "name" }],
    };
    const project = new TestProject()
      .copy(join(PACKAGE, "examples/0ad"), ".")
      .copy(join(TOOLS.corpora, "0ad-0abc/templates"), "templates");
    project.bake("infer");
    project
      .copy(join(TOOLS.corpora, "minecraft-data/schemas"), "schemas")
      .copy(join(TOOLS.corpora, "minecraft-data/data/pc/1.21.4"), "data");
    project.write({ "bake.json": { types: { ...JSON.parse(project.read("bake.json")).types, Block: blocks } } });
    const files = () =>
      Object.fromEntries(
        ["data/blocks.json", "templates/gaia/fauna_bear.xml"].map((file) => [file, project.read(file)]),
      );
    const [json, xml] = Object.values(files());
    const { page, field, row, go, enter } = await openStudio(project, "#/asset/Block:oak_stairs");
    await enter("hardness", "3");
    await go("#/asset/Entity:gaia/fauna_bear");
    await enter("Health.Max", "150");
    const wanted = [json.replace(/("Oak Stairs",\s+"hardness": )2.0/, "$13.0"), xml.replace("<Max>140<", "<Max>150<")];
    expect(Object.values(files()).map((text, i) => text === wanted[i])).toEqual([true, true]);
    await go("#/asset/Entity:structures/cart/wall_tower?at=/Auras");
    expect(await row("/Auras").textContent()).toContain("templates.mjs makes this value as the file is read");
    expect([await field("Auras[0]").isEditable(), page.errors]).toEqual([false, []]);
    await screenshot(page, "studio-adapter");
  },
);
