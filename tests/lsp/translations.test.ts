// What the language server does in PO files.
import { expect, test } from "vitest";
import { editing } from "../support/editor.js";
import { poText, TEXT, translated } from "../support/languages.js";

const game = (po) =>
  translated({ name: TEXT }, { "t/a.ini": "\nname = Hi {who}", "t/b.ini": "name = Hi {who}", "locale/de.po": po });

test("the checks follow what is typed in a PO file, and in the source of its text", async () => {
  const editor = await editing(game(poText(["Hi {who}", "Hallo {who}", "T:a/name"])));
  expect(await editor.faults()).toEqual([]);
  const broken = poText(["Hi {who}", "Hallo {wer}", "T:a/name"]);
  expect(await editor.type("locale/de.po", broken).faults()).toEqual(["locale/de.po:3:1 bad-translation!"]);
  expect(await editor.type("t/a.ini", "name = Hi {who}!").faults()).toEqual([]);
  editor.type("locale/de.po", `\n${broken}`);
  expect(await editor.type("t/a.ini", "name = Hi {who}").faults()).toEqual(["locale/de.po:4:1 bad-translation!"]);
  expect(await editor.type("locale/de.po", 'msgid "Hi').faults()).toEqual(["locale/de.po:1:7 syntax"]);
  expect(await editor.closeFile("locale/de.po").faults()).toEqual([]);
});

test("an entry leads to the texts that it serves, even if their wording has changed", async () => {
  const editor = await editing(game(""));
  const placesOf = async (marked) =>
    (await editor.ask("definition", "locale/de.po", marked))?.map((location) => editor.placeOf(location));
  expect(await placesOf('msgctxt "T:^a/name"\nmsgid "Hi {who}"\nmsgstr ""')).toEqual(["t/a.ini:2:8"]);
  expect(await placesOf('msgctxt "T:b/name"\nmsgid "H^ello"\nmsgstr ""')).toEqual(["t/b.ini:1:8"]);
  expect(await placesOf('msgid "H^i {who}"\nmsgstr ""')).toEqual(["t/a.ini:2:8", "t/b.ini:1:8"]);
  expect(await placesOf('msgid "H^ello"\nmsgstr ""')).toBeUndefined();
  expect(await placesOf('msgid "H^i')).toBeUndefined();
});
