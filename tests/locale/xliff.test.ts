// Exporting a language as XLIFF, and importing what translators' tools send back.
import { expect, test } from "vitest";
import { exportXliff, XliffImport } from "../../src/edit/translations/exchange.js";
import { testWith } from "../support/tools.js";
import { entry, po, TranslatedGame } from "./translators.js";

const ODD = ' <b>"A" & \x07\r\n\t]]> 😀 ';
const FILES = {
  "units/wolf.json": { name: "Wolf", taunt: "Run, {player}! Now.", lines: [ODD, "New", "Changed text"] },
  "locale/de.po": po(
    `# ask\n${entry("", "Wolf", "Isegrim")}`,
    `#, fuzzy\n${entry("Unit:wolf/taunt", "Run, {player}! Now.", "Lauf")}`,
    entry("Unit:wolf/lines", ODD, `${ODD}ä`).replaceAll("\\u0007", "\\a"),
    entry("Unit:wolf/lines", "Changed test", "Alt"),
  ),
};

const exported = async (game, version) => exportXliff((await game.workspace()).project, "de", version).text;

async function imported(game, text, language = "de") {
  const run = new XliffImport("de.xlf", Buffer.from(text), language ?? undefined);
  const changed = await game.apply(run.edit);
  return { changed, warnings: run.warnings.map(({ message }) => message) };
}

test.each(["1.2", "2"])("XLIFF %s comes back with no byte changed, and fills an empty file", async (version) => {
  const game = new TranslatedGame(FILES);
  const text = await exported(game, version);
  expect(await imported(game, text, null)).toEqual({ changed: [], warnings: [] });
  expect((await imported(game, text.replace(/ bake:exported="\w+"/g, ""))).changed).toEqual([]);
  await imported(game.remove("locale"), text);
  expect(game.entries()).toEqual([
    "Unit:wolf/name|Wolf|Isegrim",
    "Unit:wolf/taunt|Run, {player}! Now.|Lauf|fuzzy",
    `Unit:wolf/lines|${ODD}|${ODD}ä`,
    "Unit:wolf/lines|Changed text|Alt|fuzzy",
  ]);
  expect(game.read("locale/de.po")).toContain("# ask\n#. Shown over its head.\n#: units/wolf.json:2\n");
});

test("an import follows what has changed since the export, and undoes none of it", async () => {
  const game = new TranslatedGame({
    "units/wolf.json": { name: "Wolf", taunt: "Run", lines: ["Gone", "Fixed"] },
    "units/cat.json": { name: "Cat" },
    "locale/de.po": po(entry("Unit:wolf/lines", "Fixed", "Falsch")),
  });
  const text = (await exported(game, "1.2")).replace(
    /(?<=<source>(Wolf|Run|Gone|Cat)<\/source>)/g,
    "<target>de $1</target>",
  );
  game.write({
    "units/wolf.json": { name: "Wolf", taunt: "Flee", lines: ["Fixed"] },
    "locale/de.po": po(entry("Unit:wolf/lines", "Fixed", "Richtig")),
  });
  await game.apply({ op: "rename", id: "Unit:cat", key: "lynx" });
  expect((await imported(game, text)).warnings).toEqual([
    'the project has no place for "Gone" any more, so it is left out',
    'this text has become "Flee", so its translation is marked fuzzy',
  ]);
  expect(game.entries()).toEqual([
    "Unit:wolf/lines|Fixed|Richtig",
    "Unit:wolf/name|Wolf|de Wolf",
    "Unit:lynx/name|Cat|de Cat",
    "Unit:wolf/taunt|Flee|de Run|fuzzy|was Run",
  ]);
});

const one = (inner, attributes = "") =>
  `<xliff version="1.2"><file target-language="de-DE"><body><group><trans-unit id="1" resname="Unit:wolf/taunt" ${attributes}>${inner}</trans-unit></group></body></file></xliff>`;
const two = (inner) =>
  `<xliff version="2.1" trgLang="de"><file><unit id="1" name="Unit:wolf/taunt">${inner}</unit></file></xliff>`;
const SOURCE = "<source>Go, {p}! Now.</source>";
const segment = (source, target, attributes = "") =>
  `<segment ${attributes}><source>${source}</source>${target}</segment>`;
const GAP = "<ignorable><source> </source></ignorable>";

test.each([
  ["a state that needs review", one(`${SOURCE}<target state="needs-review-l10n">Los {p}</target>`), "Los {p}|fuzzy"],
  ["no approval", one(`${SOURCE}<target>Los {p}</target>`, 'approved="no"'), "Los {p}|fuzzy"],
  [
    "a proposal beside it",
    one(`${SOURCE}<target state="final">Los {p}</target><alt-trans><target>x</target></alt-trans>`),
    "Los {p}",
  ],
  ["CDATA and a comment", one(`${SOURCE}<target><![CDATA[Los]]><!-- x --> &#123;p}</target>`), "Los {p}"],
  [
    "a formatter's line breaks",
    one("<source>\n  Go, {p}!\n  Now.\n</source><target>\n  Los\n  {p}\n</target>"),
    "Los {p}",
  ],
  [
    "codes",
    one('<source>Go, <ph id="1">{p}</ph>! Now.</source><target><g id="2">Los</g> <ph id="1"/></target>'),
    "Los {p}",
  ],
  ["an equivalent", one(`${SOURCE}<target>Los <x id="1" equiv-text="{p}"/></target>`), "Los {p}"],
  [
    "marked segments",
    one(`${SOURCE}<target><mrk mtype="seg">Los</mrk> <mrk mtype="seg">{p}</mrk></target>`),
    "Los {p}",
  ],
  [
    "an empty segment",
    one(`${SOURCE}<target><mrk mtype="seg">Los {p}</mrk><mrk mtype="seg"/></target>`),
    "Los {p}|fuzzy",
  ],
  ["prefixes", one(`${SOURCE}<target>Los {p}</target>`).replace(/<\/?/g, "$&x:"), "Los {p}"],
  [
    "segments in another order, with original data",
    two(
      `<originalData><data id="d">{p}</data></originalData>${segment('Go, <ph id="1" dataRef="d"/>!', '<target order="3"><ph id="1"/>!</target>')}${GAP}${segment("Now.", '<target order="1">Los,</target>')}`,
    ),
    "Los, {p}!",
  ],
  [
    "a segment that is not translated",
    two(segment("Go, {p}!", "<target>Los {p}!</target>") + GAP + segment("Now.", "")),
    "Los {p}! Now.|fuzzy",
  ],
  ["the first state", two(segment("Go, {p}! Now.", "<target>Los {p}</target>", 'state="initial"')), "Los {p}|fuzzy"],
])("imports a unit with %s", async (_, text, expected) => {
  const game = new TranslatedGame({ "units/wolf.json": { taunt: "Go, {p}! Now." } });
  expect((await imported(game, text, null)).warnings).toEqual([]);
  expect(game.entries()).toEqual([`Unit:wolf/taunt|Go, {p}! Now.|${expected}`]);
});

test("says what it cannot take, and what a build will not use", async () => {
  const game = new TranslatedGame({ "units/wolf.json": { taunt: "Go, {p}! Now." } }, ["de", "fr"]);
  const unit = one(`${SOURCE}<target>Los <x id="1"/></target>`);
  expect(await imported(game, unit)).toEqual({
    changed: [],
    warnings: [expect.stringContaining("this code stands for")],
  });
  const misspelt = one(`${SOURCE}<target>Los {q}</target>`);
  await expect(imported(game, misspelt, "fr")).rejects.toThrow("de.xlf is in de-DE, and not in fr");
  await expect(imported(game, "<html/>")).rejects.toThrow("de.xlf cannot be read");
  expect((await imported(game, misspelt)).warnings).toEqual([expect.stringContaining("{q}")]);
  expect(await exported(game, "1.2")).toMatch(/needs-review-translation.*\n.*\n.*A build does not use/);
});

testWith(["po2xliff"], "translate-toolkit reads our XLIFF, and we read its", async () => {
  const game = new TranslatedGame({
    "units/a.json": { name: "Bow", taunt: "a < b\nc" },
    "units/b.json": { name: "Bow" },
    "locale/de.po": po(
      entry("Unit:a/name", "Bow", "Bogen"),
      `#, fuzzy\n${entry("Unit:a/taunt", "a < b\nc", "ä < b\nc")}`,
      entry("Unit:b/name", "Bow", "Bug"),
    ),
  });
  await game.update();
  const entries = game.entries();
  game.write({ "ours.xlf": await exported(game, "1.2") }).must("xliff2po", "--progress=none", "ours.xlf", "theirs.po");
  expect(game.entries("theirs.po").map((each) => each.replace(/^[^|]*/, ""))).toEqual(
    entries.map((each) => each.replace(/^[^|]*/, "")),
  );
  game.must("po2xliff", "--progress=none", "locale/de.po", "theirs.xlf");
  expect((await imported(game.remove("locale"), game.read("theirs.xlf"))).warnings).toEqual([]);
  expect(game.entries()).toEqual(entries);
});
