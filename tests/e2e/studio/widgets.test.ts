// Tests a project's own widgets and previews in a browser: the sample's curve, and modules that change or fail.
import { expect } from "vitest";
import { screenshot } from "../../support/browser.js";
import { linked, soon } from "../../support/live.js";
import { oneType, sample } from "../../support/project.js";
import { changedLines, openStudio } from "../../support/studio.js";
import { testWith } from "../../support/tools.js";

const curveOf = (...pairs) => pairs.map(([at, value]) => ({ at, value }));

testWith(["browser"], "the sample's curve edits an asset, several, a cell and a game, and all is undone", async () => {
  const project = sample();
  const before = project.snapshot("content");
  const { page, go, click, settled, row, field } = await openStudio(project, "#/asset/Level:cistern");
  const saved = (level) => JSON.parse(project.read(`content/levels/${level}.json`)).falloff;
  const point = (number) => field(`Point ${number} of falloff`);
  const drag = async (number, at, value, meanwhile = async () => {}) => {
    await point(number).hover();
    await page.mouse.down();
    const { x, y, width, height } = await page
      .locator(".plot")
      .evaluate((plot) => plot.getBoundingClientRect().toJSON());
    await page.mouse.move(x + at * width, y + (1 - value) * height, { steps: 3 });
    await meanwhile();
    await page.mouse.up();
  };
  const undoOnce = async () => {
    await settled();
    await click("Undo");
    expect(project.snapshot("content")).toEqual(before);
  };

  await drag(2, 0.4, 0.5);
  await soon(() => changedLines(before, project.snapshot("content"))).toEqual({
    "levels/cistern.json": ['-    { "at": 0.3, "value": 0.85 },', '+    { "at": 0.4, "value": 0.5 },'],
  });
  await soon(() => field("A lamp with this falloff").getAttribute("style")).toContain("0.5) 40%");
  await screenshot(page, "studio-widget");
  await undoOnce();
  await drag(2, 0.4, 0.5, () => page.keyboard.press("Escape"));
  await soon(() => point(2).getAttribute("aria-valuetext")).toBe("0.85 at 0.3");

  const file = "content/levels/cistern.json";
  await drag(2, 0.2, 0.2, async () => {
    project.write({ [file]: project.read(file).replace("0.25", "0.35") });
    await soon(() => page.textContent(".source")).toContain("0.35");
  });
  await soon(() => row("/falloff").textContent()).toContain("Meanwhile, the file changed this");
  expect([saved("cistern")[1].at, await point(3).getAttribute("aria-valuenow")]).toEqual([0.3, "0.35"]);
  await screenshot(page, "studio-widget-conflict");
  await click("Use mine");
  await soon(() => saved("cistern")).toEqual(curveOf([0, 1], [0.2, 0.2], [0.6, 0.25], [1, 0]));
  project.write({ [file]: before["levels/cistern.json"] });
  await soon(() => point(2).getAttribute("aria-valuetext")).toBe("0.85 at 0.3");

  await go("#/asset/Level:cistern?with=Level:cellar");
  await soon(() => row("/falloff").locator("output").textContent()).toContain("Mixed");
  await drag(1, 0, 0.5);
  await soon(() => [saved("cistern"), saved("cellar")]).toEqual(Array(2).fill(curveOf([0, 0.5], [1, 0])));
  await undoOnce();

  // The keys come faster than their saves, and must not conflict with each other.
  await go("#/table/Level");
  await page.locator('[data-id="Level:market"] [data-column=name]').click();
  for (const key of ["End", "Enter"]) await page.keyboard.press(key);
  await point(1).focus();
  for (const key of ["Enter", "Shift+ArrowUp", "ArrowLeft"]) await page.keyboard.press(key);
  await soon(() => saved("market")).toEqual(curveOf([0, 1], [0.49, 0.6], [1, 0]));
  await screenshot(page, "studio-widget-table");
  for (let i = 0; i < 3; i += 1) await page.keyboard.press("Control+z");
  await soon(() => project.snapshot("content")).toEqual(before);
  await page.keyboard.press("Escape");
  await soon(() => page.locator(".widget-popover, .sheet:not(:focus)").count()).toBe(0);

  const { link } = await linked(project, { folder: project.dir });
  const progress = { bag: {}, placed: [], bodies: {}, falloff: curveOf([0, 1], [1, 0]) };
  link.expose("Progress", "current", progress);
  await go("#/live/Progress:current");
  await drag(2, 0.5, 0);
  await soon(() => progress.falloff).toEqual(curveOf([0, 1], [0.5, 0]));
  await screenshot(page, "studio-widget-live");
  await undoOnce();
  expect([progress.falloff, page.errors]).toEqual([curveOf([0, 1], [1, 0]), []]);
});

testWith(["browser"], "a module reloads, hears of refusals, and shows each way of failing in its place", async () => {
  const number = { type: "integer", maximum: 9, "x-ui": { group: "Sizes" } };
  const properties = {
    size: { type: "object", properties: { w: number, h: number }, required: ["w", "h"], "x-ui": { widget: "probe" } },
    hp: { type: "integer", "x-ui": { widget: "slider" } },
    locked: { type: "string", readOnly: true },
    other: { type: "integer", "x-ui": { widget: "unknown" } },
  };
  const project = oneType(
    { type: "object", properties, "x-ui": { preview: "whole" } },
    { "a.ini": "hp = 1\n", "b.ini": "$extends = a\n" },
  );
  const settings = JSON.parse(project.read("bake.json"));
  project.write({
    "bake.json": {
      ...settings,
      studio: { widgets: { probe: "my tools/probe.js", slider: "hp.js" }, previews: { whole: "whole.js" } },
    },
    "whole.js": "export default async (element, whole) => { window.whole = whole; element.append(whole.type); };",
    "my tools/word.js": 'export default "one";',
    "my tools/probe.js": `import word from "./word.js";
      export default (element, property) => {
        Object.assign(window, { property, heard: [] });
        element.textContent = word;
        property.subscribe((value) => heard.push(value));
        return () => { window.cleaned = word; };
      };`,
  });
  const { page, row, field, enter } = await openStudio(project, "#/asset/T:b");
  const shown = (pointer) => row(pointer).locator(".control").textContent();

  await soon(() => shown("/size")).toBe("one");
  expect(await page.evaluate("JSON.parse(JSON.stringify(property))")).toMatchObject({
    ...{ name: "size", type: "object", mixed: false, readOnly: false },
    children: ["w", "h"].map((name) => ({ name, type: "integer", attributes: { maximum: 9 }, children: [] })),
  });
  const setSize = (...size) =>
    page.evaluate((own) => Promise.all(window.property.children.map((child, i) => child.set(own[i]))), size);
  expect(await setSize(2, 3)).toEqual([true, true]);
  expect(await setSize(4, 10)).toEqual([false, false]);
  await soon(() => row("/size").getByRole("alert").textContent()).toContain("9");
  expect(await page.evaluate("heard")).toEqual([
    { w: 2, h: 3 },
    { w: 4, h: 10 },
    { w: 2, h: 3 },
  ]);
  expect(project.read("t/b.ini")).toBe("$extends = a\n\n[size]\nw = 2\nh = 3\n");
  project.write({ "my tools/word.js": 'export default "two";' });
  await soon(() => shown("/size")).toBe("two");
  expect([await page.evaluate("cleaned"), await field("other").count()]).toEqual(["one", 1]);

  await soon(() => shown("/hp")).toBe('The widget "slider" failed: bake.json names hp.js, but there is no such file');
  for (const [code, message] of [
    ["\nlet a = ;", "hp.js:2: Unexpected token"],
    ["export const a = 1;", "hp.js must export a function as its default"],
    ['export default () => { throw new Error("<b>no</b>"); };', "hp.js:1: <b>no</b>"],
  ]) {
    project.write({ "hp.js": code });
    await soon(() => shown("/hp")).toContain(message);
    expect(await field("hp").inputValue()).toBe("1");
  }
  await screenshot(page, "studio-widget-failed");
  project.write({
    "hp.js": `export default (element, property) => {
      element.textContent = property.value;
      property.subscribe(() => { throw new Error("deaf"); });
    };`,
  });
  await soon(() => shown("/hp")).toBe("1");
  expect(await field("hp").count()).toBe(0);
  project.write({ "t/a.ini": "hp = 2\n" });
  await soon(() => shown("/hp")).toContain("hp.js:3: deaf");
  expect(await page.evaluate("whole.set({ ...whole.value, other: 7 })")).toBe(true);
  expect(await page.evaluate('whole.children.find(({ readOnly }) => readOnly).set("x")')).toBe(false);
  await soon(() => page.textContent(".project-previews")).toBe("objectThis is read-only");
  expect(project.read("t/b.ini")).toBe("$extends = a\nother = 7\n\n[size]\nw = 2\nh = 3\n");
  await enter("hp", "5");
  expect(project.read("t/b.ini")).toContain("hp = 5");
  const writing = (word, cleanup) => ({ "hp.js": `export default (e) => { e.append("${word}"); return ${cleanup} };` });
  project.write(writing("dirty", '() => { throw "stuck"; }'));
  await soon(() => shown("/hp")).toBe("dirty");
  project.write(writing("mended", ""));
  await soon(() => page.textContent("body")).toContain('The cleanup of the widget "slider" failed: stuck');
  expect([await shown("/hp"), await field("hp").count()]).toEqual(["mended", 0]);
  project.write({ "bake.json": settings });
  await soon(() => page.locator(".module, .module-error").count()).toBe(0);
  expect([await page.evaluate("cleaned"), page.errors]).toEqual(["two", []]);
});

testWith(["browser"], "what a widget's own event handler throws is shown at that widget alone", async () => {
  const number = { type: "integer", "x-ui": { widget: "knob" } };
  const project = oneType({ properties: { a: number, b: number, c: number } }, { "x.ini": "a = 1\nb = 2\nc = 3\n" });
  project.write({
    "bake.json": { ...JSON.parse(project.read("bake.json")), studio: { widgets: { knob: "knob.js" } } },
    "knob.js": `export default (element, { name }) => {
      const fail = () => { throw new Error("stiff " + name); };
      const onclick = name === "a" ? fail : async () => fail();
      element.append(Object.assign(document.createElement("button"), { textContent: "Turn " + name, onclick }));
    };`,
  });
  const { page, button, field } = await openStudio(project, "#/asset/T:x");
  const errors = () => page.locator(".module-error").allTextContents();
  const errorOf = (name) => `The widget "knob" failed: knob.js:2: stiff ${name}`;
  await button("Turn a").click();
  await soon(errors).toEqual([errorOf("a")]);
  await button("Turn b").click();
  await soon(errors).toEqual([errorOf("a"), errorOf("b")]);
  expect([await field("a").inputValue(), await button("Turn a").count(), await field("c").count()]).toEqual([
    "1",
    1,
    0,
  ]);
});

/** Opens a project whose widget "probe" has the given code, and leaves each of its properties in `window.probed`. */
async function openProbed(properties, files, hash, code = "") {
  const project = oneType({ type: "object", properties, "x-ui": { preview: "probe" } }, files);
  const modules = { probe: "probe.js" };
  project.write({
    "bake.json": { ...JSON.parse(project.read("bake.json")), studio: { widgets: modules, previews: modules } },
    "probe.js": `window.probed = {};
      window.child = (outer, name) => outer.children.find((each) => each.name === name);
      export default (element, property) => {
        probed[property.name] = property;
        ${code}
      };`,
  });
  const studio = await openStudio(project, hash);
  await soon(() => studio.page.evaluate("!!window.probed?.value")).toBe(true);
  return { project, ...studio };
}

const PROBED = { "x-ui": { widget: "probe" } };
const WHOLE = { type: "integer" };

testWith(["browser"], "a widget's edit leaves inherited whatever it does not change", async () => {
  const size = { type: "object", properties: { w: WHOLE, h: WHOLE }, additionalProperties: WHOLE, ...PROBED };
  const files = {
    "a.ini": "n = 1\n[size]\nw = 1\nh = 2\n",
    "b.ini": "$extends = a\n",
    "c.ini": "$extends = a\n[size]\nw = 5\n",
  };
  const { project, page, go, click, row } = await openProbed({ n: WHOLE, size }, files, "#/asset/T:b");
  const before = project.snapshot("t");
  const changesBy = async (code) => {
    expect(await page.evaluate(code)).toBe(true);
    const changes = changedLines(before, project.snapshot("t"));
    if (Object.keys(changes).length > 0) await click("Undo");
    expect(project.snapshot("t")).toEqual(before);
    return changes["b.ini"];
  };
  for (const code of [
    'child(probed.size, "w").set(1), child(probed.size, "h").set(9)',
    "probed.size.set({ w: 1, h: 9 })",
    "probed.value.set({ n: 1, size: { w: 1, h: 9 } })",
  ])
    expect([code, await changesBy(code)]).toEqual([code, ["+[size]", "+h = 9"]]);
  expect(await changesBy("probed.value.set({ size: { w: 1, h: 2 } })")).toEqual([expect.stringContaining("$unset")]);
  await go("#/asset/T:b?with=T:c");
  await soon(() => page.evaluate("probed.size.mixed")).toBe(true);
  expect(await changesBy('child(probed.size, "h").set(2)')).toBe(undefined);
  expect(await row("/size").getByRole("alert").count()).toBe(0);
});

testWith(
  ["browser"],
  "a widget can neither change a read-only field through its object, nor revert an item",
  async () => {
    const size = { type: "object", properties: { w: WHOLE, id: { ...WHOLE, readOnly: true } }, ...PROBED };
    const files = { "a.json": { size: { w: 1, id: 2 }, list: [1, 2] } };
    const { project, page, row } = await openProbed({ size, list: { type: "array", ...PROBED } }, files, "#/asset/T:a");
    for (const code of ["size.set({ w: 1, id: 3 })", "size.set({ w: 1 })", "value.set({ size: { id: 3 } })"])
      expect([code, await page.evaluate(`probed.${code}`)]).toEqual([code, false]);
    expect(await row("/size").getByRole("alert").textContent()).toBe("id is read-only");
    expect(await page.evaluate("probed.size.set({ w: 5, id: 2 })")).toBe(true);
    const revertItem = "Promise.all([probed.list.set([3, 4]), probed.list.children[0].set(undefined)])";
    expect(await page.evaluate(revertItem)).toEqual([true, false]);
    expect(JSON.parse(project.read("t/a.json"))).toEqual({ size: { w: 5, id: 2 }, list: [3, 4] });
  },
);

/** An input of the type that the schema's title names. A colour's is in a shadow root, which hides some events. */
const INPUT = `const { title: type } = property.attributes;
  if (!type) return;
  const input = Object.assign(document.createElement("input"), { type, ariaLabel: "Own " + type });
  input[type === "text" ? "onchange" : "oninput"] = () => property.set(input.value);
  (type === "text" ? element : element.attachShadow({ mode: "open" })).append(input);`;
const inputOf = (title) => ({ type: "string", title, ...PROBED });

testWith(["browser"], "Ctrl+Z in a widget's text undoes the typing, and no saved edit", async () => {
  const files = { "a.ini": "n = 1\n" };
  const { project, page, field, enter } = await openProbed(
    { n: WHOLE, s: inputOf("text") },
    files,
    "#/asset/T:a",
    INPUT,
  );
  await enter("n", "2");
  await field("Own text").pressSequentially("x");
  await page.keyboard.press("Control+z");
  expect(await field("Own text").inputValue()).toBe("");
  for (const key of ["y", "Enter"]) await page.keyboard.press(key);
  await soon(() => project.read("t/a.ini")).toBe("n = 2\ns = y\n");
  await page.keyboard.press("Control+z");
  await soon(() => project.read("t/a.ini")).toBe("n = 2\n");
});

testWith(["browser"], "Enter in a widget's text submits a dialog with that text", async () => {
  const { project, page, click } = await openProbed({ s: inputOf("text") }, { "a.json": {} }, "#/asset/T:a", INPUT);
  await click("New asset");
  await page.locator("dialog").getByLabel("Key", { exact: true }).fill("b");
  await page.locator("dialog").getByLabel("Own text").pressSequentially("x");
  await page.keyboard.down("Enter");
  await soon(() => project.has("t/b.json")).toBe(true);
  expect(JSON.parse(project.read("t/b.json"))).toEqual({ s: "x" });
});

testWith(["browser"], "one use of a colour picker in a shadow root is one edit", async () => {
  const { project, field, click } = await openProbed(
    { s: inputOf("color") },
    { "a.ini": "s = red\n" },
    "#/asset/T:a",
    INPUT,
  );
  // A test cannot reach the browser's own picker, so its events are made here.
  await field("Own color").evaluate(async (input) => {
    for (const value of ["#000001", "#000002"]) {
      Object.assign(input, { value }).dispatchEvent(new Event("input", { bubbles: true, composed: true }));
      await new Promise((resume) => setTimeout(resume));
    }
    input.dispatchEvent(new Event("change", { bubbles: true }));
  });
  await soon(() => project.read("t/a.ini")).toContain("#000002");
  await click("Undo");
  expect(project.read("t/a.ini")).toBe("s = red\n");
});

testWith(["browser"], "a value that is set again while it is being saved is one step for a game's undo", async () => {
  const { project, page, go, click } = await openProbed(
    { n: { ...WHOLE, ...PROBED } },
    { "a.json": {} },
    "#/asset/T:a",
  );
  const { link } = await linked(project, { folder: project.dir });
  const object = { n: 1 };
  link.expose("T", "own", object);
  await go("#/live/T:own");
  await soon(() => page.evaluate("probed.n.value")).toBe(1);
  const again = "new Promise((resume) => setTimeout(resume)).then(() => probed.n.set(2))";
  expect([await page.evaluate(`Promise.all([probed.n.set(2), ${again}])`), object.n]).toEqual([[true, true], 2]);
  await click("Undo");
  expect(object.n).toBe(1);
});
