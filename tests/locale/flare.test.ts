// A real game's texts and translations. Its own template is the oracle for what must be extracted.
import fs from "node:fs";
import { join } from "node:path";
import { po } from "gettext-parser";
import { expect } from "vitest";
import { problemOf } from "../../src/locale/checks/check-translation.js";
import { extractTexts } from "../../src/locale/extract.js";
import { ENGLISH_RULES } from "../../src/runtime/format/language/rules.js";
import { filesBelow, PACKAGE, TestProject } from "../support/project.js";
import { TOOLS, testWith } from "../support/tools.js";

const poPath = (...names) => join(TOOLS.corpora, "flare-po", ...names);
const entriesOf = (file) =>
  Object.values(po.parse(fs.readFileSync(file)).translations[""]).filter(({ msgid }) => msgid !== "");
const isFinished = ({ msgstr, comments }) => msgstr[0] !== "" && !comments?.flag?.includes("fuzzy");

testWith(["corpora"], "Flare's item names are extracted, and come in its 11 languages", async () => {
  const project = new TestProject()
    .copy(join(PACKAGE, "examples/flare"), ".")
    .copy(join(TOOLS.corpora, "flare"), "mods");
  const { others } = JSON.parse(project.read("bake.json")).languages;
  const fileOf = (tag) => poPath("empyrean_campaign/languages", `data.${tag.replace("-", "_")}.po`);
  project.write(Object.fromEntries(others.map((tag) => [`locale/${tag}.po`, fs.readFileSync(fileOf(tag))])));
  expect((await project.faults()).filter((fault) => !fault.endsWith("plugin!"))).toEqual([]);

  const isItemName = ({ msgid, comments }) =>
    (comments?.reference ?? "").split(/\s+/).some((place) => {
      const file = /(items\/.*):\d+$/.exec(place)?.[1] ?? "";
      const isOfItems = /^items\/(items\.txt|categories\/|base\/)/.test(file);
      return isOfItems && project.read(`mods/empyrean_campaign/${file}`).includes(`name=${msgid}`);
    });
  const names = entriesOf(poPath("empyrean_campaign/languages/data.pot")).filter(isItemName);
  const texts = extractTexts((await project.workspace()).project).filter(({ context }) => context.endsWith("/name"));
  expect(names.length).toBeGreaterThan(200);
  expect(texts.map(({ source }) => source)).toEqual(expect.arrayContaining(names.map(({ msgid }) => msgid)));

  const content = await project.load();
  const english = content.all("Item").map(({ name }) => name);
  expect(others).toHaveLength(11);
  for (const tag of others) {
    const entries = [...new Set([tag.slice(0, 2), tag])].flatMap((each) => entriesOf(fileOf(each))).filter(isFinished);
    const translations = new Map(entries.map(({ msgid, msgstr }) => [msgid, msgstr[0]]));
    await content.setLanguage(tag);
    expect(content.all("Item").map(({ name }) => name)).toEqual(english.map((name) => translations.get(name) ?? name));
  }
});

testWith(["corpora"], "the checks refuse only those of Flare's translations that are wrong", () => {
  const entries = filesBelow(poPath())
    .filter((file) => file.endsWith(".po"))
    .flatMap((file) => entriesOf(poPath(file)).filter(isFinished));
  const refused = entries.flatMap(({ msgid, msgstr }) => problemOf({ source: msgid }, msgstr[0], ENGLISH_RULES) ?? []);
  expect(entries.length).toBeGreaterThan(5000);
  // The Korean has a misspelt placeholder.
  expect(refused).toEqual([expect.stringContaining("{INPUT_MOVECTION}")]);
});
