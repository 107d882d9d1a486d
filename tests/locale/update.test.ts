// `bake locale update`, and the renames and migrations that carry contexts along.
import { readFileSync } from "node:fs";
import fc from "fast-check";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { SourceText } from "../../src/diagnostics/source-text.js";
import { applyEdits } from "../../src/diagnostics/text-edit.js";
import { rewriteFormerNames } from "../../src/edit/migrate/migrate.js";
import { carryMigration } from "../../src/edit/translations/carry.js";
import { mergeTexts } from "../../src/locale/merge/merge.js";
import { keyOf } from "../../src/locale/po/entries.js";
import { readPo } from "../../src/locale/po/read.js";
import { sourceTestOf } from "../../src/repo/editable-files.js";
import { object } from "../support/schemas.js";
import { TOOLS, testWith } from "../support/tools.js";
import { entry, FIELDS, po, TranslatedGame, text } from "./translators.js";

const WOLF = entry("Unit:wolf/name", "Wolf", "Isegrim");
const obsolete = (written) => written.replace(/^/gm, "#~ ");

/** Updates a game with these units, checks that a second update changes nothing, and describes the German entries. */
async function updated(units, ...entries) {
  const files = Object.entries(units).map(([key, value]) => [`units/${key}.json`, value]);
  const game = new TranslatedGame({ ...Object.fromEntries(files), "locale/de.po": po(...entries) });
  await game.update();
  expect(await game.update()).toEqual([]);
  return game.entries();
}

test("creates the files, and leaves a translator's spelling of an entry alone", async () => {
  const game = new TranslatedGame({ "units/wolf.ini": "hp = 1\nname = Wolf\n" }, ["de", "pt-BR"]);
  expect(await game.update()).toEqual(["locale/de.po", "locale/pt-BR.po", "locale/messages.pot"]);
  const written = `#. Shown over its head.\n#: units/wolf.ini:2\n${entry("Unit:wolf/name", "Wolf", "")}`;
  expect(game.read("locale/de.po")).toBe(po(written));
  expect(game.read("locale/messages.pot")).toBe(po(written).replace("Language: de", "Language: "));
  const saved = `\ufeff${po(`#ask\n${written.replace("its ", "its\n#. ")}\n"Ise"\n"grim"`)}`
    .replaceAll("\n", "\r\n")
    .trimEnd();
  game.write({ "locale/de.po": saved, "units/wolf.ini": "taunt = Run!\nname = Wolf\n" });
  await game.update();
  const added = `\n\n#: units/wolf.ini:1\n${entry("Unit:wolf/taunt", "Run!", "")}`;
  expect(game.read("locale/de.po")).toBe(saved.slice(1) + added.replaceAll("\n", "\r\n"));
  expect(sourceTestOf(game.dir)("locale/messages.pot")).toBe(true);
});

test.each([
  ["a changed text", { wolf: { name: "Beast" } }, [WOLF], ["Unit:wolf/name|Beast|Isegrim|fuzzy|was Wolf"]],
  [
    "a text that changes again",
    { wolf: { name: "Beast" } },
    [`#, fuzzy\n#| msgid "Dog"\n${WOLF}`],
    ["Unit:wolf/name|Beast|Isegrim|fuzzy|was Dog"],
  ],
  [
    "a list in which texts change, move, come and go",
    { wolf: { lines: ["Brand new", "Good evening, sir", "Same", "The gate is shut"] } },
    ["The gate is closed", "Same", "Zzz", "Good morning, sir", "Xxx"].map((each, i) =>
      entry("Unit:wolf/lines", each, `t${i}`),
    ),
    [
      "The gate is shut|t0|fuzzy|was The gate is closed",
      "Same|t1",
      "Zzz|t2|obsolete",
      "Good evening, sir|t3|fuzzy|was Good morning, sir",
      "Xxx|t4|obsolete",
      "Brand new|",
    ].map((each) => `Unit:wolf/lines|${each}`),
  ],
  [
    "texts that are gone",
    { wolf: {} },
    [WOLF, entry("Unit:wolf/taunt", "Run", "")],
    ["Unit:wolf/name|Wolf|Isegrim|obsolete"],
  ],
  ["a text that returns", { wolf: { name: "Wolf" } }, [obsolete(WOLF)], ["Unit:wolf/name|Wolf|Isegrim"]],
  [
    "a text that moves to a parent",
    { base: { name: "Wolf" }, wolf: { $extends: "base" } },
    [WOLF],
    ["Unit:base/name|Wolf|Isegrim"],
  ],
  [
    "a text that moves to two children",
    { a: { name: "Wolf" }, b: { name: "Wolf" } },
    [WOLF],
    ["Unit:a/name|Wolf|Isegrim", "Unit:b/name|Wolf|Isegrim"],
  ],
  ["a text that moves to another field", { wolf: { taunt: "Wolf" } }, [WOLF], ["Unit:wolf/taunt|Wolf|Isegrim"]],
  ["the same words in an unrelated place", { cat: { taunt: "Wolf" } }, [WOLF], ["Unit:cat/taunt|Wolf|Isegrim|fuzzy"]],
  [
    "a copy",
    { copy: { name: "Wolf" }, wolf: { name: "Wolf" } },
    [WOLF],
    ["Unit:wolf/name|Wolf|Isegrim", "Unit:copy/name|Wolf|Isegrim|fuzzy"],
  ],
  [
    "entries with no context",
    { wolf: { name: "Wolf", taunt: "Run" } },
    [entry("", "Wolf", "Isegrim"), entry("Unit:wolf/name", "Wolf", ""), entry("", "Run", ""), entry("", "Gone", "Weg")],
    ["|Wolf|Isegrim", "|Run|", "|Gone|Weg|obsolete"],
  ],
  ["equal repeats", { wolf: { name: "Wolf" } }, [WOLF, WOLF, obsolete(WOLF)], ["Unit:wolf/name|Wolf|Isegrim"]],
  [
    "repeats that differ",
    { wolf: { name: "Wolf" } },
    [WOLF, WOLF.replace("Isegrim", "Hund")],
    ["Unit:wolf/name|Wolf|Isegrim|fuzzy"],
  ],
])("merges %s", async (_, units, entries, expected) => {
  expect(await updated(units, ...entries)).toEqual(expected);
});

test("a changed text keeps the translation of an entry with no context, in the file's code page", async () => {
  const saved = iconv.encode(po(entry("", "Wolf", "Волк")).replace("UTF-8", "KOI8-R"), "koi8-r");
  const game = new TranslatedGame({ "units/wolf.ini": "name = Wolf", "locale/de.po": saved });
  await game.update();
  await game.write({ "units/wolf.ini": "name = Beast" }).update();
  expect(game.entries()).toEqual(["Unit:wolf/name|Beast|Волк|fuzzy|was Wolf"]);
  expect(readFileSync(game.path("locale/de.po")).includes(iconv.encode("Волк", "koi8-r"))).toBe(true);
});

test.each([
  [{ "units/bad.json": "{" }, "could hide some of the project's texts"],
  [{ "locale/fr-CA.po": "<<<<<<< HEAD\n" }, "locale/fr-CA.po cannot be read"],
  [
    { "locale/fr-CA.po": `version https://git-lfs.github.com/spec/v1\noid sha256:${"a".repeat(64)}\nsize 9\n` },
    "cannot be read",
  ],
  [{ "locale/fr-CA.po": Buffer.from(entry("", "Wolf", "é"), "latin1") }, "encoding of locale/fr-CA.po is in doubt"],
  [{ "locale/fr_CA.po": po() }, "must be called locale/fr-CA.po"],
])("an update that is refused writes no file: %#", async (files, reason) => {
  const game = new TranslatedGame({ "units/wolf.ini": "name = Wolf", ...files }, ["de", "fr-CA"]);
  const before = game.snapshot("locale");
  await expect(game.update()).rejects.toThrow(reason);
  expect(game.snapshot("locale")).toEqual(before);
});

test("whatever a file holds, a merge loses no translation, repeats no entry, and is done after one run", () => {
  const contexts = ["U:a/x", "U:a/y", "U:b/x"];
  const source = fc.constantFrom("one", "once", "two", "three");
  const anEntry = fc.tuple(
    fc.constantFrom("", "menu", ...contexts),
    source,
    fc.constantFrom("", "T1", "T2", "T3"),
    fc.nat(5),
  );
  const anyText = fc.record({ context: fc.constantFrom(...contexts), source });
  const someTexts = fc.uniqueArray(anyText, { selector: keyOf, maxLength: 5 });
  const read = (written) => readPo(new SourceText("de.po", written), () => {});
  const property = fc.property(
    fc.array(anEntry, { maxLength: 7 }),
    someTexts,
    someTexts,
    (entries, plain, template) => {
      const texts = plain.map((each) => ({
        ...each,
        uses: [{ type: "U", text: { path: [each.context.at(-1)] } }],
        place: () => "a.ini",
        help: () => "help",
      }));
      const before = po(
        ...entries.map(([context, words, translation, kind]) => {
          const written = entry(context, words, translation);
          return [obsolete(written), `#, fuzzy\n${written}`, `# remark\n${written}`][kind] ?? written;
        }),
      );
      const after = applyEdits(before, mergeTexts(read(before), texts, template));
      const file = read(after);
      expect(mergeTexts(file, texts, texts)).toEqual([]);
      expect(new Set(file.entries.map(keyOf)).size).toBe(file.entries.length);
      for (const word of before.match(/T\d|# remark/g) ?? []) expect(after).toContain(word);
      for (const each of texts) expect(file.byKey.has(keyOf(each)) || file.byKey.has(each.source)).toBe(true);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});

testWith(["msgfmt"], "msgfmt accepts what an update writes", async () => {
  const game = new TranslatedGame(
    {
      "units/wolf.json": { name: "\nWolf\n", taunt: 'a "\\" \t\r\x07 é', lines: ["100%s"] },
      "locale/de.po": [WOLF, WOLF.replace("name", "old"), obsolete(WOLF.replace("name", "old"))].join("\n"),
      "locale/fr.po": po(WOLF).replace("UTF-8", "CHARSET"),
      "locale/it.po": `\ufeff${po(WOLF)}`,
      "locale/ru.po": Buffer.from(`\ufeff${po(WOLF.replace("Isegrim", "Волк")).replace("UTF-8", "KOI8-R")}`, "utf16le"),
    },
    ["de", "fr", "it", "pl", "ru"],
  );
  await game.write({ "locale/messages.pot": "<<<<<<< HEAD" }).update();
  game.must("msgfmt", "-c", "-o", "out.mo", "locale/messages.pot");
  expect(game.entries("locale/ru.po")[0]).toContain("Волк");
  expect(await game.update()).toEqual([]);
  for (const file of ["de.po", "fr.po", "it.po", "pl.po", "ru.po"])
    expect(game.run("msgfmt", ["-c", "-o", "out.mo", `locale/${file}`])).toMatchObject({ status: 0, stderr: "" });
});

testWith(["corpora", "msgfmt"], "Flare's own German goes on serving after an update", async () => {
  const saved = readFileSync(`${TOOLS.corpora}/flare-po/empyrean_campaign/languages/data.de.po`);
  const game = new TranslatedGame({ "units/boots.ini": "name = DEV Boots", "locale/de.po": saved });
  await game.update();
  expect(game.entries().filter((each) => !each.includes("|obsolete"))).toEqual(["|DEV Boots|DEV-Stiefel"]);
  game.must("msgfmt", "-c", "-o", "out.mo", "locale/de.po");
});

test("a rename carries contexts along in every file, as one step to undo", async () => {
  const game = new TranslatedGame({
    "units/wolf.json": { name: "Wolf", taunt: "Flee" },
    "units/wolf/chief.json": { name: "Chief", greetings: { wolf: "Hello" } },
    "locale/de.po": po(
      WOLF,
      entry("Unit:wolf/chief/name", "Chief", "Chef"),
      entry("Unit:wolf/chief/greetings/wolf", "Hello", "Hallo"),
      obsolete(entry("Unit:wolf/chief/taunt", "Go", "Geh")),
    ),
  });
  await game.update();
  const stale = [entry("Unit:wolf/taunt", "Run", "Lauf"), obsolete(entry("Unit:dog/name", "Wolf", "Hund"))];
  game.write({ "locale/de.po": `${game.read("locale/de.po")}\n${stale.join("\n\n")}\n` });
  const before = game.snapshot("locale");
  const workspace = await game.workspace();
  const command = { op: "rename", id: "Unit:wolf", key: "dog" };
  expect((await workspace.preview([command])).map(({ file }) => file)).toContain("locale/messages.pot");
  expect(game.snapshot("locale")).toEqual(before);
  await workspace.apply([command]);
  expect(game.entries()).toEqual([
    "Unit:dog/name|Wolf|Isegrim",
    "Unit:wolf/chief/name|Chief|Chef",
    "Unit:wolf/chief/greetings/dog|Hello|Hallo",
    "Unit:dog/taunt|Flee|",
    "Unit:wolf/chief/taunt|Go|Geh|obsolete",
    "Unit:dog/taunt|Run|Lauf",
  ]);
  expect(game.read("locale/messages.pot")).toContain('#: units/dog.json:2\nmsgctxt "Unit:dog/name"');
  await workspace.undo();
  expect(game.snapshot("locale")).toEqual(before);
});

test("a script's rename carries its texts, and a PO file that cannot be read stops only a rename that it may name", async () => {
  const game = new TranslatedGame({
    "s/door.zephyr": 'State S { OnEnter() { Print(Text("Locked")) } }',
    "units/wolf.ini": "hp = 1",
    "locale/de.po": po(entry("Script:door", "Locked", "Zu")),
  });
  await game.apply({ op: "rename", id: "Script:door", key: "town/gate" });
  expect(game.entries()).toEqual(["Script:town/gate|Locked|Zu"]);
  game.write({ "locale/de.po": `${game.read("locale/de.po")}<<<<<<<` });
  await game.apply({ op: "rename", id: "Unit:wolf", key: "dog" });
  await expect(game.apply({ op: "rename", id: "Script:town/gate", key: "door" })).rejects.toThrow("cannot be read");
});

test("a migration carries a renamed field's entries, stale ones too, and a text that has moved in its record", async () => {
  const game = new TranslatedGame({
    "unit.json": object({ title: { ...text, "x-was": ["name"] }, lines: FIELDS.lines }),
    "units/wolf.ini": "name = Beast\nlines = Run",
    "locale/de.po": po(WOLF, entry("Unit:wolf/taunt", "Run", "Lauf")),
  });
  await game.apply(rewriteFormerNames, carryMigration);
  expect(game.entries()).toEqual(["Unit:wolf/title|Wolf|Isegrim", "Unit:wolf/lines|Run|Lauf"]);
});
