// `bake locale status` and `glyphs`, and a rename from a text editor.
import { expect, test } from "vitest";
import { extractTexts } from "../../src/locale/extract.js";
import { glyphsOf } from "../../src/locale/glyphs.js";
import { editing } from "../support/editor.js";
import { object, string } from "../support/schemas.js";
import { entry, po, TranslatedGame, text } from "./translators.js";

test("status counts by language and package, and fails below the minimum", () => {
  const game = new TranslatedGame({
    "units/wolf.ini": "name = Wolf\ntaunt = Run, {p}!",
    "units/dlc/bear.ini": "name = Bear",
    "locale/de.po": po(entry("", "Wolf", "Isegrim"), entry("", "Run, {p}!", "Lauf, {q}!")),
  });
  game.write({ "bake.json": { ...JSON.parse(game.read("bake.json")), packages: { dlc: { files: ["units/dlc/*"] } } } });
  const { status, stdout } = game.bake("locale", "status", "--json", "--min", "34");
  const packages = { dlc: { done: 0, stale: 0, missing: 1 }, main: { done: 1, stale: 1, missing: 0 } };
  expect([status, JSON.parse(stdout)]).toMatchObject([
    1,
    {
      ok: false,
      languages: { de: { total: 3, percent: 33.33, packages } },
      diagnostics: [{ code: "bad-translation" }],
    },
  ]);
  expect(game.bake("locale", "status", "de", "--min", "33").status).toBe(0);
});

test("glyphs are those of the text that ships, through every fallback, without ICU's syntax", async () => {
  const message = "{n, plural, other {# c}}";
  const game = new TranslatedGame(
    {
      "unit.json": object({ a: text, b: text, c: text, d: { ...string, "x-translate": "icu" }, e: string }),
      "units/u.json": { a: "A", b: "B", c: "C\n", d: message, e: "E" },
      "locale/de-AT.po": po(entry("", "A", "😀"), `#, fuzzy\n${entry("", "B", "F")}`),
      "locale/de.po": po(
        entry("", "A", "X"),
        entry("", "B", "ß"),
        entry("", message, "{n, plural, one {ä} other {#ö}}"),
      ),
    },
    ["de", "de-AT"],
  );
  const { project } = await game.workspace();
  const found = glyphsOf(project, project.setup.file.languages, "de-AT", extractTexts(project), () => {});
  expect(found.replace(/[.\s]/g, "")).toBe(",-0123456789Cßäö😀");
});

test("a broken reference hides no text from an update", async () => {
  const game = new TranslatedGame({
    "unit.json": object({ name: text, foe: { ...string, "x-ref": "Unit" }, icon: { ...string, "x-file": "art" } }),
    "units/wolf.ini": "name = Wolf\nfoe = nobody\nicon = none.png",
    "s/door.zephyr": 'Unit u = Unit("nobody")\nState S { OnEnter() { Print(Text("Locked")) } }',
  });
  await game.update();
  expect(game.entries()).toEqual(["Unit:wolf/name|Wolf|", "Script:door|Locked|"]);
});

test("a rename in an editor changes the contexts in a PO file's unsaved text", async () => {
  const wolf = po(entry("Unit:wolf/name", "Wolf", "Isegrim"));
  const game = new TranslatedGame({ "units/wolf.ini": "name = Wolf", "locale/de.po": po() });
  const editor = (await editing(game)).type("locale/de.po", wolf);
  const edit = await editor.ask("rename", "s/den.zephyr", 'Unit u = Unit("w^olf")', { newName: "dog" });
  expect(editor.textsAfter(edit)["locale/de.po"]).toBe(wolf.replace("Unit:wolf", "Unit:dog"));
});
