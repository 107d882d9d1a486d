// What users have stored in each format opens for good.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { decodeSave, loadContent } from "../../src/runtime/loader/node.js";
import { TestProject } from "../support/project.js";
import { baked, recording } from "../support/scripts.js";

const FORMAT_1 = join(import.meta.dirname, "../fixtures/format-1");
const read = (file) => readFileSync(join(FORMAT_1, file));
const ANN = {
  health: 10,
  seed: 9007199254740993n,
  speed: 0.1,
  title: null,
  element: "frost",
  rival: "ann",
  portrait: "portrait.txt",
  tiles: Uint8Array.of(1, 255),
  route: [[0.5, true]],
  bag: { key: 1 },
  note: { é: [null] },
  effect: { kind: "heal", by: 2 },
};
const AS_COMPILED = {
  verify: true,
  expected: /EXPECTED: string = `(.*?)`;/s.exec(read("baked/content.ts").toString())[1],
};

const BUILDS = {
  "the stored build": async () => loadContent(join(FORMAT_1, "baked"), AS_COMPILED),
  "today's build under the stored lock": async () => {
    const project = new TestProject().copy(FORMAT_1, ".");
    project.copy(project.path("baked"), "shipped").remove("baked");
    expect(await project.faults({ frozen: true })).toEqual([]);
    expect(project.bake("check", "--against", "shipped").status).toBe(0);
    return loadContent(project.path("baked"), AS_COMPILED);
  },
};

test.each(Object.entries(BUILDS))(
  "format 1: %s gives its assets, and opens the save and the saved world",
  async (_, open) => {
    const content = await open();
    expect(content.get("Hero", "anne")).toEqual(ANN);
    expect(new TextDecoder().decode(await content.readFile("portrait.txt"))).toBe(":-)");
    expect(decodeSave(content, "Hero", read("save.bin"))).toEqual(ANN);
    const host = { Ask: (_self, { text }, task) => task.finish(text.length) };
    const { world, tick } = recording(content, { host, saved: JSON.parse(read("world.json")) });
    expect([tick(4), world.lost]).toEqual([["answered 4", "10 98 0", "gate [(1, 2)] 3"], []]);
  },
);

test("a saved world of format 2 opens, and closes its pairs if its scene has changed", async () => {
  const stored = (file) => readFileSync(join(FORMAT_1, "../world-2", file), "utf8");
  const callsUnder = async (scene) => {
    const calls = [];
    const log = (_self, args) => void calls.push(args);
    const host = { Hide: log, Show: log, Lock: log, Unlock: log };
    const { tick } = recording(await baked({ scene }), { host, saved: JSON.parse(stored("world.json")) });
    const atRestore = calls.splice(0);
    tick(2);
    return [atRestore, calls];
  };
  const closers = [{ gate: "north", seconds: 2 }, {}];
  expect(JSON.parse(stored("world.json")).format).toBe(2);
  expect(await callsUnder(stored("scene.zephyr"))).toEqual([[], closers]);
  expect(await callsUnder(stored("scene.zephyr").replace("Wait(2)", "Wait(9)"))).toEqual([
    closers,
    [{}, { gate: "north" }],
  ]);
});

test("format 1 of languages, with bytecode of format 2, gives assets, messages and scripts in each language", async () => {
  const content = await loadContent(`${FORMAT_1}-languages/baked`, { verify: true });
  const { world, tick } = recording(content);
  world.spawn("purse");
  const shown = [];
  for (const language of content.languages) {
    await content.setLanguage(language);
    const { name, signs, price } = content.get("Shop", "forge");
    shown.push([language, name, ...signs, content.format(price, { n: 21 }), ...tick(), world.quest("Pay").description]);
  }
  expect(shown).toEqual([
    ["en", "Forge", "Forge", "Open", "21 coins", "1,021.5 steps, the 2nd time", "Pay the smith."],
    ["ru", "Кузница", "Ковка", "Open", "21 coins", "1\u00a0021,5 шага, 2-й раз", "Заплати кузнецу."],
  ]);
});
