// How `bake diff` shows changed translations.
import { expect } from "vitest";
import { entry, po, TranslatedGame } from "../locale/translators.js";
import { commit, diffData, diffLines } from "../support/git.js";
import { testWith } from "../support/tools.js";

testWith(["git"], "lists the translations that a build would use differently", async () => {
  const german = (name, taunt) => po(entry("Unit:wolf/name", "Wolf", name), entry("", "Run, {who}", taunt));
  const units = { "units/wolf.json": { name: "Wolf", taunt: "Run, {who}" }, "units/cat.json": { name: "Cat" } };
  const game = commit(new TranslatedGame({ ...units, "locale/de.po": german("Hund", "Lauf, {who}") }, ["de", "fr"]));
  game.write({ "locale/de.po": german("Isegrim", "Lauf, {wer}"), "locale/fr.po": po(entry("", "Cat", "Chat")) });
  expect(diffLines(game, "HEAD")).toEqual([
    'Unit:wolf/name in de "Hund" -> "Isegrim", from locale/de.po:14',
    'Unit:wolf/taunt in de "Lauf, {who}" -> (none), from locale/de.po:17',
    'Unit:cat/name in fr (none) -> "Chat", from locale/fr.po:13',
  ]);

  await commit(game).update();
  await game.apply({ op: "rename", id: "Unit:wolf", key: "dog" });
  expect(diffLines(game, "HEAD")).toEqual(["Unit:dog renamed from Unit:wolf, in units/dog.json:1"]);
  game.write({ "locale/de.po": game.read("locale/de.po").replace("Isegrim", "Rex") });
  expect(diffLines(game, "HEAD")[1]).toContain('Unit:dog/name in de "Isegrim" -> "Rex"');

  commit(game).write({ "locale/de.po": "msgid", "locale/fr.po": po(entry("", "Cat", "Minou")) });
  const change = { language: "fr", context: "Unit:cat/name", source: "Cat", before: "Chat", after: "Minou" };
  expect(diffData(game, "HEAD")).toEqual({
    assets: [],
    files: [],
    translations: [{ ...change, file: "locale/fr.po", line: 13 }],
    isComplete: false,
  });
});
