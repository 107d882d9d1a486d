// A game chooses a language, and gets assets, messages and scripts in it.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { loadContent } from "../../../src/runtime/loader/node.js";
import { list, map, object, string, variant } from "../../support/schemas.js";
import { baked, compileAlone, recording } from "../../support/scripts.js";
import { COINS, COINS_IN_RUSSIAN, GERMAN, poText, translated, translatedGame, UNIT } from "../../support/translated.js";

const withCode = (code, words = "") => expect.objectContaining({ code, message: expect.stringContaining(words) });
const names = (content) => content.all("Unit").map(({ name }) => name);

async function built(files, options) {
  const project = translatedGame(files, options);
  expect(await project.faults()).toEqual([]);
  return project;
}

/** `takeTexts` returns the language, type and package of the packs of texts that were read since its last call. */
function readerOf(project, beforeRead = async (_file) => {}) {
  const asked = [];
  const listed = project
    .manifest()
    .languages.others.flatMap(({ tag, packs }) =>
      packs.map((pack) => [pack.file, `${tag} ${pack.type} ${pack.package}`]),
    );
  return {
    async read(file) {
      asked.push(file);
      await beforeRead(file);
      return readFileSync(project.path(`build/${file}`));
    },
    takeTexts: () =>
      asked
        .splice(0)
        .flatMap((file) => new Map(listed).get(file) ?? [])
        .sort(),
  };
}

const packOf = (project, tag, type) =>
  project
    .manifest()
    .languages.others.find((each) => each.tag === tag)
    .packs.find((pack) => pack.type === type && pack.package === "main").file;

test("assets follow the language, by a former key too, and an untranslated one stays the same object", async () => {
  const content = await (await built()).load();
  expect([content.language, content.languages]).toEqual(["en", ["en", "de", "ru", "pt", "pt-BR"]]);
  const [fox, rock] = [content.get("Unit", "vixen"), content.get("Unit", "rock")];
  await content.setLanguage("de");
  expect([content.language, names(content)]).toEqual(["de", ["Fledermaus", "Fuchs", "Rock"]]);
  expect(content.get("Unit", "vixen")).toEqual({ name: "Fuchs", hp: 3, cries: [{ text: "Wau" }] });
  expect(content.get("Unit", "vixen")).toBe(content.all("Unit")[1]);
  expect(Object.isFrozen(content.get("Unit", "fox").cries[0])).toBe(true);
  expect(content.get("Unit", "rock")).toBe(rock);
  await content.setLanguage("en");
  expect(content.get("Unit", "fox")).toBe(fox);
});

test("a tag falls back to a more general one, and one that nothing serves changes nothing", async () => {
  const project = await built();
  const content = await loadContent(project.path("build"), { language: "pt_br" });
  const shown = () => [content.language, content.get("Place", "den").name, ...names(content)];
  expect(shown()).toEqual(["pt-BR", "Covil", "Bat", "Raposa", "Rock"]);
  const unknown = withCode("unknown-language", 'no language "fr-CA"; it has en, de, ru, pt, pt-BR');
  await expect(content.setLanguage("fr-CA")).rejects.toEqual(unknown);
  await expect(loadContent(project.path("build"), { language: "fr-CA" })).rejects.toEqual(unknown);
  expect(content.language).toBe("pt-BR");
  for (const [tag, language, den] of [
    ["pt-PT", "pt", "Toca"],
    ["de-AT", "de", "Bau"],
    ["en-GB", "en", "Den"],
  ]) {
    await content.setLanguage(tag);
    expect(shown().slice(0, 2)).toEqual([language, den]);
  }
});

test("a build with no languages is in English", async () => {
  const content = await baked({ main: "" });
  await content.setLanguage("en-US");
  expect([content.language, content.languages, content.format(COINS, { n: 1200 })]).toEqual([
    "en",
    ["en"],
    "1,200 coins",
  ]);
  await expect(content.setLanguage("de")).rejects.toEqual(withCode("unknown-language"));
});

test("only the texts of the language, packages and types in use are read", async () => {
  const reader = readerOf(await built());
  const content = await loadContent(reader, { packages: [] });
  expect(reader.takeTexts()).toEqual([]);
  await content.setLanguage("de");
  expect(reader.takeTexts()).toEqual(["de :untranslated main", "de Place main", "de Script main", "de Unit main"]);
  await content.setLanguage("de-CH");
  await content.loadPackage("caves");
  expect([reader.takeTexts(), content.get("Unit", "caves/bat").name]).toEqual([["de Unit caves"], "Fledermaus"]);
  content.unloadPackage("caves");
  expect(content.find("Unit", "caves/bat")).toBeUndefined();

  const lazy = await loadContent(reader, { lazy: true, language: "de" });
  await lazy.loadTypes(["Place"]);
  expect([reader.takeTexts(), lazy.get("Place", "den").name]).toEqual([
    ["de :untranslated main", "de Place main"],
    "Bau",
  ]);
  await lazy.setLanguage("pt");
  expect([reader.takeTexts(), lazy.get("Place", "den").name]).toEqual([
    ["pt :untranslated main", "pt Place main"],
    "Toca",
  ]);
  expect(() => lazy.get("Unit", "fox")).toThrow(withCode("not-loaded"));
});

test("calls that race end in the last one's language, with every package in it", async () => {
  const project = await built();
  let onRead = () => {};
  const reader = readerOf(project, async () => onRead());
  const content = await loadContent(reader, { packages: [] });
  const calls = [content.setLanguage("ru"), content.loadPackage("caves"), content.setLanguage("de")];
  expect([content.language, names(content)]).toEqual(["en", ["Fox", "Rock"]]);
  await Promise.all(calls);
  expect([content.language, names(content)]).toEqual(["de", ["Fledermaus", "Fuchs", "Rock"]]);

  await content.setLanguage("ru");
  onRead = () => content.unloadPackage("caves");
  await content.setLanguage("de");
  onRead = () => {};
  await content.setLanguage("pt");
  await content.loadPackage("caves");
  expect(names(content)).toEqual(["Bat", "Raposa", "Rock"]);
});

test("a damaged or replaced language is refused, and the game goes on in the one that it has", async () => {
  const project = await built();
  const content = await loadContent(project.path("build"), { language: "pt" });
  const lazy = await loadContent(project.path("build"), { language: "de", lazy: true });
  const file = packOf(project, "ru", "Unit");
  project.write({ [`build/${file}`]: readFileSync(project.path(`build/${file}`)).fill(255) });
  await expect(content.setLanguage("ru")).rejects.toEqual(withCode("damaged", file));

  await project.write({ "locale/de.po": poText(["Den", "Bau"], ["Fox", "Reineke"]) }).load();
  await expect(content.setLanguage("de")).rejects.toEqual(withCode("stale"));
  expect([content.language, names(content)]).toEqual(["pt", ["Bat", "Raposa", "Rock"]]);
  expect(lazy.get("Place", "den").name).toBe("Bau");
  expect(() => lazy.get("Unit", "fox")).toThrow(withCode("stale"));
});

test("a translation whose place holds no string is an error, and is never put elsewhere", async () => {
  const project = await built();
  const file = `build/${packOf(project, "de", "Unit")}`;
  const text = readFileSync(project.path(file), "latin1");
  project.write({ [file]: Buffer.from(text.replace("/cries/0/", "/cries/1/"), "latin1") });
  const content = await loadContent(project.path("build"), { language: "de" });
  expect(() => content.get("Unit", "fox")).toThrow(withCode("damaged", "the de texts of Unit:fox"));
});

test("languages of a later format leave the source text readable", async () => {
  const project = await built();
  project.write({ "build/manifest.json": { ...project.manifest(), languages: { format: 2 } } });
  const content = await loadContent(project.path("build"));
  expect(names(content)).toEqual(["Bat", "Fox", "Rock"]);
  await expect(content.setLanguage("de")).rejects.toEqual(withCode("newer-format", "upgrade gamebake"));
});

test("equal strings get their own translations wherever they lie, in a release too", async () => {
  const schema = object({
    one: translated,
    two: translated,
    code: string,
    grid: list(list(translated)),
    gaps: list({ type: ["string", "null"], "x-translate": true }),
    byName: map(translated),
    pair: { type: "array", prefixItems: [string, translated], items: translated },
    either: { anyOf: [translated, list(translated)] },
    effect: { oneOf: [variant("say", { line: translated }), variant("run", { line: string })] },
    loose: { properties: { line: translated }, additionalProperties: true },
  });
  const asset = (one, text) => ({
    one,
    two: text,
    code: "Bow",
    grid: [[], [text, text]],
    gaps: [null, text],
    byName: { "a/b~c": text, 0: text },
    pair: ["Bow", text, text],
    either: [text],
    effect: { kind: "say", line: text },
    loose: { line: text, other: "Bow" },
  });
  const project = await built({
    "place.json": schema,
    "places/den.json": asset("Bow", "Bow"),
    "locale/de.po": poText(["Bow", "Bug", "Place:den/one"], ["Bow", "Bogen"]),
  });
  await project.build({ target: "release" });
  for (const out of ["build", "release"])
    expect((await loadContent(project.path(out), { language: "de" })).get("Place", "den")).toEqual(
      asset("Bug", "Bogen"),
    );
});

test("a game that knows a field by an earlier name gets its translation, as newer scripts do", async () => {
  const project = await built();
  const expected = /EXPECTED: string = `(.*?)`;/s.exec(project.read("build/content.ts"))[1];
  const { name, ...others } = UNIT.properties;
  project.write({
    "unit.json": object({ title: { ...name, "x-was": ["name"] }, ...others }),
    "s/main.zephyr": 'State S { OnUpdate() { Print(Unit("fox").title) } }',
  });
  await project.load();
  const content = await loadContent(project.path("build"), { expected, language: "de" });
  const { world, tick } = recording(content);
  world.spawn("main");
  expect([content.get("Unit", "fox").name, tick()]).toEqual(["Fuchs", ["Fuchs"]]);
});

test("a message that fell back to the source counts as the source language does", async () => {
  const script = `State S { OnUpdate() { Print(Text("${COINS}", n: 21021)) } }`;
  const project = await built({
    "s/main.zephyr": script,
    "s/other.zephyr": script,
    "locale/ru.po": poText([COINS, COINS_IN_RUSSIAN, "Script:other"]),
  });
  for (const lazy of [false, true]) {
    const content = await loadContent(project.path("build"), { lazy });
    const { price } = content.get("Unit", "rock");
    await content.setLanguage("ru");
    expect(content.format(price, { n: 21 })).toBe("21 coins");
    expect(content.format("{n, plural, one {one} other {other}}", { n: 21 })).toBe("one");
    const { world, tick } = recording(content);
    for (const key of ["main", "other"]) world.spawn(key);
    expect(tick()).toEqual(["21,021 coins", "21\u00a0021 монета"]);
  }
});

test("a running world follows a switch, and its save is the same in every language", async () => {
  const project = await built({
    "s/main.zephyr": `
      Unit held = Unit("fox")
      Function NameOf(Unit unit): String { return unit.name }
      State S { OnEnter() { for (Unit each in [held]) { while (true) { Print(each.name + held.cries[0].text) Wait(1) } } } }
      /// Find the fox.
      Quest Hunt {
        /// Den
        State Seek { OnUpdate() { Print(Text("Hello, {who}!", who: "Ada")) if (deltaTime > 1) { Finish() } } }
      }`,
    "locale/de.po": poText(...GERMAN, ["Find the fox.", "Finde den Fuchs.", "Script:main"]),
  });
  const [content, english] = [await project.load(), await project.load()];
  const [game, control] = [recording(content), recording(english)];
  const [entity] = [game, control].map(({ world }) => world.spawn("main"));
  const quest = game.world.quest("Hunt");
  const shown = () => [...game.tick().sort(), quest.description, quest.step];
  expect(shown()).toEqual(["FoxYip", "Hello, Ada!", "Find the fox.", "Den"]);
  const kept = [content.get("Unit", "fox")];
  for (const language of ["ru", "de"]) {
    await content.setLanguage(language);
    kept.push(content.get("Unit", "fox"));
  }
  expect(shown()).toEqual(["FuchsWau", "Hallo, Ada!", "Finde den Fuchs.", "Bau"]);
  expect(kept.map((unit) => entity.send("NameOf", { unit }))).toEqual(["Fuchs", "Fuchs", "Fuchs"]);
  expect(entity.get("held")).toBe(content.get("Unit", "fox"));
  control.tick(2);
  expect(game.world.save()).toEqual(control.world.save());
});

test("an error in a message is marked where it is written, after escapes too", () => {
  const line = 'String s = Text("\\"\\u{1F600}\\n {n, plural, onee {a} other {b}}", n: 1)';
  expect(compileAlone(line).diagnostics.map(({ column }) => column)).toEqual([line.indexOf("onee") + 1]);
});

test("only the code that calls Text has the later format of bytecode", async () => {
  const content = await baked({ plain: 'String s = "a"', texts: 'String s = Text("a")' });
  expect(content.all("Script").map(({ format }) => format)).toEqual([1, 2]);
});
